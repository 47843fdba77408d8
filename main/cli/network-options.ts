import type { Command } from 'commander';
import type { Network } from '#main/net/network';
import { readProxy } from '#main/net/proxy';
import { fail } from '#shared/problem';
import { collect } from './options';
import { readSecret, readSecretFile } from './secrets';

export interface NetworkFlags {
  ca?: string[];
  cert?: string;
  certKey?: string;
  passphrase?: string;
  /** False for `--no-proxy`. */
  proxy?: string | false;
}

export function withNetworkOptions(command: Command): Command {
  return command
    .option('--ca <file>', 'also trust the CA certificates in this file; repeatable', collect)
    .option('--cert <file>', 'a client certificate, in PEM or PKCS#12')
    .option('--cert-key <file>', 'its private key, if that is a file of its own')
    .option('--passphrase <secret>', "env:VARIABLE or file:PATH with the key's passphrase")
    .option('--proxy <url>', 'send everything through this proxy (default: HTTPS_PROXY, HTTP_PROXY)')
    .option('--no-proxy', 'use no proxy');
}

export function certificateFiles({ cert, certKey: key, passphrase }: NetworkFlags) {
  if (key && !cert) fail('invalid-input', '--cert-key goes with --cert.');
  if (!cert) return undefined;
  return {
    files: [cert, ...(key ? [key] : [])].map(readSecretFile),
    passphrase: passphrase && readSecret(passphrase),
  };
}

function proxyOf({ proxy }: NetworkFlags): Network {
  if (proxy === undefined) return {};
  if (proxy === false) return { proxy: () => ({ mode: 'none' }) };
  const { origin, login } = readProxy(readSecret(proxy), '--proxy');
  return {
    proxy: () => ({ mode: 'manual', url: origin, includesLoopback: true, username: login?.username }),
    proxyPassword: async () => login?.password,
  };
}

/** As with curl, the certificate is shown to any server of this command that asks for one. */
export async function networkOf(flags: NetworkFlags): Promise<Network> {
  const client = certificateFiles(flags);
  if (!flags.ca && !client) return proxyOf(flags);
  const { readAuthorities, readClientCertificate } = await import('#main/net/certificates');
  const authorities = (flags.ca ?? []).flatMap((path) => readAuthorities(path, readSecretFile(path)));
  const identity = client && readClientCertificate(client.files, client.passphrase).identity;
  return {
    ...proxyOf(flags),
    authorities: () => authorities,
    clientCertificate: async (origin) => identity && { ...identity, origin },
  };
}
