import { randomUUID } from 'node:crypto';
import type Keytar from 'keytar';
import type { KeychainStatus } from '#shared/api/app';
import { fail, messageOf } from '#shared/problem';

export interface Keychain {
  status(): Promise<KeychainStatus>;
  get(account: string): Promise<string | undefined>;
  set(account: string, value: string): Promise<void>;
  delete(account: string): Promise<void>;
}

const service = 'A2A Loupe';

/** Holds secrets until the process ends. It is never backed by a file. */
export function memoryKeychain(reason: string): Keychain {
  const values = new Map<string, string>();
  const hint =
    process.platform === 'linux'
      ? 'Install libsecret and a keyring such as gnome-keyring, unlock it, then restart A2A Loupe.'
      : 'Unlock the system keychain, allow A2A Loupe to use it, then restart A2A Loupe.';
  return {
    status: async () => ({ available: false, reason, hint }),
    get: async (account) => values.get(account),
    set: async (account, value) => void values.set(account, value),
    delete: async (account) => void values.delete(account),
  };
}

function refused(error: Error): never {
  fail('keychain', `The keychain refused: ${error.message}`, 'Unlock the keychain, then try again.');
}

function keytarKeychain(keytar: typeof Keytar): Keychain {
  return {
    status: async () => ({ available: true }),
    get: async (account) => (await keytar.getPassword(service, account).catch(refused)) ?? undefined,
    set: (account, value) => keytar.setPassword(service, account, value).catch(refused),
    delete: async (account) => void (await keytar.deletePassword(service, account).catch(refused)),
  };
}

/** Only a write shows whether there is a keyring behind the bus. */
async function connect(): Promise<Keychain> {
  try {
    const { default: keytar } = await import('keytar');
    const probe = `probe/${randomUUID()}`;
    await keytar.setPassword(service, probe, 'probe');
    await keytar.deletePassword(service, probe);
    return keytarKeychain(keytar);
  } catch (error) {
    return memoryKeychain(messageOf(error).split('\n')[0] ?? '');
  }
}

/** The OS keychain, or memory where there is none. Nothing is loaded until it is first used. */
export function systemKeychain(): Keychain {
  let connecting: Promise<Keychain> | undefined;
  const keychain = () => (connecting ??= connect());
  return {
    status: async () => (await keychain()).status(),
    get: async (account) => (await keychain()).get(account),
    set: async (account, value) => (await keychain()).set(account, value),
    delete: async (account) => (await keychain()).delete(account),
  };
}
