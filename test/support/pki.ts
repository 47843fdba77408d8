import { generateKeyPairSync, randomBytes } from 'node:crypto';
import forge from 'node-forge';

const dayMs = 86_400_000;
export const base64 = (content) => Buffer.from(content).toString('base64');

function issue(name, { issuer = undefined, extensions = [], days = 1 } = {}) {
  const pair = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const key = pair.privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
  const privateKey = forge.pki.privateKeyFromPem(key);
  const certificate = forge.pki.createCertificate();
  certificate.publicKey = forge.pki.setRsaPublicKey(privateKey.n, privateKey.e);
  certificate.serialNumber = `01${randomBytes(8).toString('hex')}`;
  certificate.validity.notBefore = new Date(Date.now() - 3 * dayMs);
  certificate.validity.notAfter = new Date(Date.now() + days * dayMs);
  certificate.setSubject([{ name: 'commonName', value: name }]);
  certificate.setIssuer((issuer?.certificate ?? certificate).subject.attributes);
  certificate.setExtensions(extensions);
  certificate.sign(issuer?.privateKey ?? privateKey, forge.md.sha256.create());
  return { certificate, privateKey, key, cert: forge.pki.certificateToPem(certificate) };
}

/** A private CA, with a certificate for 127.0.0.1 and agent.test, and one for a client. */
export function createPki() {
  const ca = issue('Test Root CA', { extensions: [{ name: 'basicConstraints', cA: true }] });
  const altNames = [
    { type: 7, ip: '127.0.0.1' },
    { type: 2, value: 'agent.test' },
  ];
  const serverFor = (days) => {
    const extensions = [{ name: 'subjectAltName', altNames }];
    const { key, cert } = issue('agent', { issuer: ca, extensions, days });
    return { key, cert };
  };
  const server = serverFor(1);
  const client = issue('test client', { issuer: ca });
  const pkcs12 = (passphrase) => {
    const bundle = forge.pkcs12.toPkcs12Asn1(client.privateKey, [client.certificate], passphrase, {
      algorithm: 'aes256',
    });
    return Buffer.from(forge.asn1.toDer(bundle).getBytes(), 'binary');
  };
  return {
    ca: ca.cert,
    server,
    expiredServer: () => serverFor(-1),
    /** Server options that turn away a client without a certificate. */
    mutual: { ...server, ca: ca.cert, requestCert: true },
    client: { key: client.key, cert: client.cert, pkcs12 },
  };
}
