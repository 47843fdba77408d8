import { X509Certificate } from 'node:crypto';
import { Socket } from 'node:net';
import { createSecureContext, TLSSocket } from 'node:tls';
import type { CertificateSummary } from '#shared/api/network';
import { fail } from '#shared/problem';
import { identityOptions } from './tls';

const pemCertificate = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

export function summarise(certificate: string | Buffer): CertificateSummary {
  const { subject = '', issuer = '', validTo, fingerprint256 } = new X509Certificate(certificate);
  return {
    subject: subject.replaceAll('\n', ', '),
    issuer: issuer.replaceAll('\n', ', '),
    validTo: new Date(validTo).toJSON(),
    sha256: fingerprint256,
  };
}

/** The certificates of a PEM or DER file, each in PEM. Anything else in it, such as a key, is left behind. */
export function readAuthorities(name: string, bytes: Buffer): string[] {
  try {
    const certificates = bytes.toString().match(pemCertificate) ?? [bytes];
    return certificates.map((each) => new X509Certificate(each).toString());
  } catch {
    fail('invalid-input', `${name} holds no certificate.`, 'Choose a PEM or DER file, such as ca.crt.');
  }
}

function unusable(error: unknown, passphrase: string | undefined): never {
  const { message } = error as Error;
  if (/mac verify|decrypt|password|interrupted or cancelled/i.test(message)) {
    fail('invalid-input', passphrase ? 'The passphrase is wrong.' : 'The key needs its passphrase.');
  }
  if (/mismatch|different key types/i.test(message)) {
    fail('invalid-input', 'The private key does not belong to the certificate.');
  }
  fail(
    'invalid-input',
    `The client certificate cannot be read (${message}).`,
    'Give a PEM certificate and its key, or one PKCS#12 file that is encrypted with AES.',
  );
}

/** A certificate and its key from PEM files in any order, or from one PKCS#12 file, proven to load. */
export function readClientCertificate(
  files: Buffer[],
  passphrase = '',
): { identity: Record<string, string>; summary: CertificateSummary } {
  const pem = files.map((file) => new TextDecoder().decode(file)).join('\n');
  const isPem = pem.includes('-----BEGIN');
  if (isPem && !(pem.includes('PRIVATE KEY-----') && pem.includes('CERTIFICATE-----'))) {
    fail(
      'invalid-input',
      'A client certificate takes both the certificate and its private key.',
      'Give both files.',
    );
  }
  const identity: Record<string, string> = isPem
    ? { pem, passphrase }
    : { pkcs12: Buffer.concat(files).toString('base64'), passphrase };
  try {
    // Only a socket tells which certificate a PKCS#12 file holds. This one never connects.
    const socket = new TLSSocket(new Socket(), {
      secureContext: createSecureContext(identityOptions(identity)),
    });
    const certificate = socket.getX509Certificate()?.toString() ?? '';
    socket.destroy();
    return { identity, summary: summarise(certificate) };
  } catch (error) {
    unusable(error, passphrase);
  }
}
