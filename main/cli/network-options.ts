import type { Command } from 'commander';
import type { Network } from '#main/net/network';
import { readProxy } from '#main/net/proxy';
import { fail } from '#shared/problem';
import { collect } from './options';
import { readSecret, readSecretFile } from './secrets';

export interface NetworkFlags {
  appNetwork?: boolean;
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
    .option('--no-proxy', 'use no proxy')
    .option('--app-network', "start from the proxy and certificates on the app's Network page");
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
async function givenNetwork(flags: NetworkFlags): Promise<Network> {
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

async function appNetwork(): Promise<Required<Omit<Network, 'systemProxy'>>> {
  const [
    { default: Conf },
    { dataDir },
    { preferenceOptions },
    { NetworkSettings },
    { systemKeychain },
    { Vault },
  ] = await Promise.all([
    import('conf'),
    import('#main/app/data-dir'),
    import('#main/app/preferences'),
    import('#main/app/network-settings'),
    import('#main/auth/keychain'),
    import('#main/auth/vault'),
  ]);
  return new NetworkSettings(new Conf(preferenceOptions(dataDir())), new Vault(systemKeychain()), undefined);
}

/** The app's settings count only on request, so that a pipeline does the same on every machine. */
export async function networkOf(flags: NetworkFlags): Promise<Network> {
  const given = await givenNetwork(flags);
  if (!flags.appNetwork) return given;
  const saved = await appNetwork();
  return {
    proxy: () => saved.proxy(),
    proxyPassword: (origin) => saved.proxyPassword(origin),
    ...given,
    authorities: () => [...saved.authorities(), ...(given.authorities?.() ?? [])],
    clientCertificate: async (origin) =>
      (await given.clientCertificate?.(origin)) ?? saved.clientCertificate(origin),
  };
}
