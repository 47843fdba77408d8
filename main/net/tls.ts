import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { isIP, type Socket } from 'node:net';
import tls, { type DetailedPeerCertificate, type SecureContext, type TLSSocket } from 'node:tls';
import type { Certificate } from '#shared/api/traffic';
import { Failure } from '#shared/problem';
import { bareHost } from '#shared/url';
import { certificateProblem } from './explain';
import type { ClientCertificate, Established, NetworkOptions } from './request';

/** From Node 22.15 on. */
const { getCACertificates } = tls as { getCACertificates?(store: 'default' | 'system'): string[] };

export const trustsSystemAuthorities = getCACertificates !== undefined;

/** Naming any authority replaces the runtime's own, so those are listed again. */
function runtimeAuthorities(): string[] {
  if (getCACertificates) return [...getCACertificates('default'), ...getCACertificates('system')];
  const extra = process.env.NODE_EXTRA_CA_CERTS;
  return [...tls.rootCertificates, ...(extra && existsSync(extra) ? [readFileSync(extra, 'utf8')] : [])];
}

export function identityOptions({ pem, pkcs12, passphrase }: Omit<ClientCertificate, 'origin'>) {
  return pkcs12 ? { pfx: Buffer.from(pkcs12, 'base64'), passphrase } : { cert: pem, key: pem, passphrase };
}

const contexts = new Map<string, SecureContext>();
const keptContexts = 16;

/** Parsing every root takes tens of milliseconds, so a context is built once. */
function contextFor({ authorities = [], clientCertificate }: NetworkOptions): SecureContext {
  const key = JSON.stringify([authorities, clientCertificate]);
  const context =
    contexts.get(key) ??
    tls.createSecureContext({
      ca:
        trustsSystemAuthorities || authorities.length > 0
          ? [...runtimeAuthorities(), ...authorities]
          : undefined,
      ...(clientCertificate && identityOptions(clientCertificate)),
    });
  if (contexts.size >= keptContexts) contexts.clear();
  contexts.set(key, context);
  return context;
}

function distinguishedName(name: object | undefined): string {
  return Object.entries(name ?? {})
    .map(([field, value]) => `${field}=${value}`)
    .join(', ');
}

function chainOf(leaf: DetailedPeerCertificate): Certificate[] {
  const chain = new Set<DetailedPeerCertificate>();
  // A root is its own issuer.
  for (let each = leaf; each?.raw && !chain.has(each); each = each.issuerCertificate) chain.add(each);
  return [...chain].map((certificate) => ({
    subject: distinguishedName(certificate.subject),
    issuer: distinguishedName(certificate.issuer),
    altNames: certificate.subjectaltname,
    validFrom: new Date(certificate.valid_from).toJSON(),
    validTo: new Date(certificate.valid_to).toJSON(),
    sha256: certificate.fingerprint256,
  }));
}

/** OpenSSL has shared algorithms only after a CertificateRequest. Electron's BoringSSL does not tell. */
function wasAskedForCertificate(socket: TLSSocket): boolean | undefined {
  return 'electron' in process.versions ? undefined : socket.getSharedSigalgs().length > 0;
}

/** Shakes hands over an open socket. No request is written before the certificate has been judged. */
export async function secure(
  plain: Socket,
  url: URL,
  network: NetworkOptions,
  protocol: 'http/1.1' | 'h2',
  signal: AbortSignal,
): Promise<Established> {
  const host = bareHost(url.hostname);
  const socket = tls.connect({
    socket: plain,
    host,
    servername: isIP(host) ? undefined : host,
    secureContext: contextFor(network),
    ALPNProtocols: [protocol],
    // Node still verifies. Left to refuse as well, it would drop the chain that names the issuer.
    rejectUnauthorized: false,
  });
  // Between here and the transport taking the socket over, an error has no other listener.
  socket.on('error', () => {});
  await once(socket, 'secureConnect', { signal });

  const chain = chainOf(socket.getPeerCertificate(true));
  const untrusted = socket.authorized
    ? undefined
    : certificateProblem(`${socket.authorizationError}`, url, chain);
  if (untrusted && !network.skipTlsVerification) {
    socket.destroy();
    throw new Failure(untrusted);
  }
  const asked = wasAskedForCertificate(socket);
  return {
    socket,
    lacksCertificate: asked && !network.clientCertificate,
    tls: {
      protocol: socket.getProtocol() ?? '',
      cipher: socket.getCipher().name,
      chain,
      untrusted: untrusted?.message,
      clientCertificateSent: network.clientCertificate !== undefined && asked !== false,
    },
  };
}
