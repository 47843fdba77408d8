import type { Keychain } from './keychain';

/** Named values for one purpose, such as the card headers, which may go to this origin and no other. */
export interface Secret {
  slot: string;
  origin: string;
  values: Record<string, string>;
}

/** Their values are ordinary words of the protocol, and masking those would mangle every card. */
const publicHeaders =
  /^(accept(-.+)?|content-type|cache-control|user-agent|host|origin|referer|(x-)?a2a-.+)$/i;

/** What to mask wherever it shows: each value, and the token or cookie inside it. */
export function sensitiveValues(values: Record<string, string>): string[] {
  return Object.entries(values).flatMap(([name, value]) => {
    if (publicHeaders.test(name)) return [];
    if (/^cookie$/i.test(name))
      return value.split(';').map((cookie) => cookie.slice(cookie.indexOf('=') + 1).trim());
    return [value.replace(/^[\w-]+ +(?=\S+$)/, ''), value];
  });
}

/**
 * The secrets of each owner (an agent or a registry), as one keychain entry. The origin is kept with the
 * secret, out of reach of the workspace file, so editing that file cannot send a secret elsewhere.
 */
export class Vault {
  private writing: Promise<unknown> = Promise.resolve();

  constructor(private readonly keychain: Keychain) {}

  async all(owner: string): Promise<Secret[]> {
    return JSON.parse((await this.keychain.get(owner)) ?? '[]');
  }

  /** Replaces what the slot holds. With no values it empties the slot. */
  put(owner: string, secret: Secret): Promise<void> {
    const write = this.writing.then(async () => {
      const others = (await this.all(owner)).filter(({ slot }) => slot !== secret.slot);
      const kept = Object.keys(secret.values).length > 0 ? [...others, secret] : others;
      await (kept.length > 0 ? this.keychain.set(owner, JSON.stringify(kept)) : this.keychain.delete(owner));
    });
    this.writing = write.catch(() => {});
    return write;
  }

  remove(owner: string): Promise<void> {
    return this.keychain.delete(owner);
  }
}
