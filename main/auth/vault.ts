import type { KeychainStatus } from '#shared/api/app';
import type { OAuthClient } from '#shared/api/auth';
import type { CertificateSummary } from '#shared/api/network';
import type { Keychain } from './keychain';
import { withLongEntries } from './long-entries';

/** Where a scheme's `value` goes in a request. */
export interface Placement {
  in: 'header' | 'query' | 'cookie';
  name: string;
  prefix: string;
}

/** How a token was got, and so how to get the next one. */
interface Grant {
  client: OAuthClient;
  tokenUrl: string;
  refreshUrl?: string;
  /** The scopes that the server says it gave. */
  granted?: string;
  expiresAt?: number;
  renewAt?: number;
}

/**
 * Named values for one purpose, such as the card headers, which may go to this origin and no other. Only
 * `values` is secret. The rest is here because a card or a workspace must not be able to change it.
 */
export interface Secret {
  slot: string;
  origin: string;
  values: Record<string, string>;
  /** Further origins that the user agreed to. */
  alsoAt?: string[];
  /** The user agreed to send it without verifying TLS. */
  unverified?: boolean;
  placement?: Placement;
  username?: string;
  grant?: Grant;
  certificate?: CertificateSummary;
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
  private readonly keychain: Keychain;
  private last: Promise<unknown> = Promise.resolve();

  constructor(keychain: Keychain) {
    this.keychain = withLongEntries(keychain);
  }

  status(): Promise<KeychainStatus> {
    return this.keychain.status();
  }

  all(owner: string): Promise<Secret[]> {
    return this.inTurn(() => this.read(owner));
  }

  /** Replaces what the slot holds. With no values it empties the slot. */
  put(owner: string, secret: Secret): Promise<void> {
    return this.update(owner, (secrets) => [...secrets.filter(({ slot }) => slot !== secret.slot), secret]);
  }

  update(owner: string, change: (secrets: Secret[]) => Secret[]): Promise<void> {
    return this.inTurn(async () => {
      const kept = change(await this.read(owner)).filter(({ values }) => Object.keys(values).length > 0);
      await (kept.length > 0 ? this.keychain.set(owner, JSON.stringify(kept)) : this.keychain.delete(owner));
    });
  }

  remove(owner: string): Promise<void> {
    return this.inTurn(() => this.keychain.delete(owner));
  }

  private async read(owner: string): Promise<Secret[]> {
    return JSON.parse((await this.keychain.get(owner)) ?? '[]');
  }

  /** A long value is several entries, so even a read must not overlap a write. */
  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.last.then(work);
    this.last = result.catch(() => {});
    return result;
  }
}
