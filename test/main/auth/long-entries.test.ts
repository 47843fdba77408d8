import { expect, it } from 'vitest';
import { withLongEntries } from '#main/auth/long-entries';

/** A keychain with Windows's cap, which fails once `writesLeft` have been made. */
function cappedKeychain() {
  const state = { entries: new Map(), writesLeft: Infinity };
  const keychain = withLongEntries({
    status: async () => ({ available: true }),
    get: async (account) => state.entries.get(account),
    delete: async (account) => void state.entries.delete(account),
    async set(account, value) {
      if (Buffer.byteLength(value) > 2560 || state.writesLeft-- <= 0) throw new Error('Refused.');
      state.entries.set(account, value);
    },
  });
  return { state, keychain };
}

it('keeps values of any length, and leaves no piece behind', async () => {
  const { state, keychain } = cappedKeychain();
  for (const value of ['é🔑'.repeat(5000), 'x'.repeat(2401), 'short', 'y'.repeat(9000)]) {
    await keychain.set('agent', value);
    expect(await keychain.get('agent')).toBe(value);
  }
  await keychain.delete('agent');
  expect(state.entries.size).toBe(0);
});

it.each([0, 1, 2, 3])('keeps the old value whole when a write fails after %i others', async (writes) => {
  const { state, keychain } = cappedKeychain();
  await keychain.set('agent', 'old'.repeat(2000));
  const before = new Map(state.entries);
  state.writesLeft = writes;
  await expect(keychain.set('agent', 'n'.repeat(5000))).rejects.toThrow('Refused.');
  expect(state.entries).toEqual(before);
});
