import { randomUUID } from 'node:crypto';
import { fail } from '#shared/problem';
import type { Keychain } from './keychain';

/** Windows refuses an entry of more than 2,560 bytes. */
const entryBytes = 2400;
const indexPattern = /^pieces ([\da-f-]+) (\d+)$/;

function piecesOf(account: string, entry: string | undefined): string[] {
  const [, version, count = 0] = indexPattern.exec(entry ?? '') ?? [];
  return Array.from({ length: Number(count) }, (_, index) => `${account}/${version}/${index}`);
}

/**
 * Spreads a long value over entries. The pieces of a new value go under new names, and one last write
 * switches to them, so a failure at any point leaves the old value whole.
 */
export function withLongEntries(keychain: Keychain): Keychain {
  async function discard(pieces: string[]): Promise<void> {
    for (const piece of pieces) await keychain.delete(piece);
  }

  return {
    status: () => keychain.status(),

    async get(account) {
      const entry = await keychain.get(account);
      const names = piecesOf(account, entry);
      if (names.length === 0) return entry;
      const pieces = await Promise.all(names.map((name) => keychain.get(name)));
      if (pieces.includes(undefined)) {
        fail(
          'keychain',
          'A part of these secrets is gone from the keychain.',
          'Try again, or remove the agent.',
        );
      }
      return Buffer.from(pieces.join(''), 'base64').toString();
    },

    async set(account, value) {
      const old = piecesOf(account, await keychain.get(account));
      const encoded = Buffer.from(value).toString('base64');
      const fits = Buffer.byteLength(value) <= entryBytes;
      const entry = fits ? value : `pieces ${randomUUID()} ${Math.ceil(encoded.length / entryBytes)}`;
      const names = piecesOf(account, entry);
      try {
        for (const [index, name] of names.entries()) {
          await keychain.set(name, encoded.slice(index * entryBytes, (index + 1) * entryBytes));
        }
        await keychain.set(account, entry);
      } catch (error) {
        await discard(names).catch(() => {});
        throw error;
      }
      await discard(old);
    },

    async delete(account) {
      await discard(piecesOf(account, await keychain.get(account)));
      await keychain.delete(account);
    },
  };
}
