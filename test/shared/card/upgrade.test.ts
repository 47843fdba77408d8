import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffCards } from '#shared/card/diff';
import { upgradeCard } from '#shared/card/upgrade';
import { validateCard } from '#shared/card/validate';
import { card01, card02, card03, damagedCard, needs, runs, secured03, secured10, skill } from './cards';

test.each([
  ['0.3', secured03()],
  ['0.2', card02()],
  ['0.1', card01({ description: 'Tracks orders.', skills: [skill('track')] })],
])('a correct %s card becomes a correct 1.0 card that is as safe', (version, card) => {
  const { json } = upgradeCard(card);
  expect(validateCard(JSON.stringify(json))).toEqual([]);
  expect(json.supportedInterfaces[0]).toEqual({
    url: card.url,
    protocolBinding: 'JSONRPC',
    protocolVersion: version,
  });
  expect(
    diffCards(card, json).filter(({ impact }) => impact === 'breaking' || impact === 'security'),
  ).toEqual([]);
});

test('a scheme with two flows becomes two, and either meets the requirement', () => {
  const { json } = upgradeCard(secured03());
  expect(json.securityRequirements).toEqual([
    needs('key'),
    needs('oauth', 'read'),
    needs('oauth-clientCredentials', 'read'),
  ]);
});

test('whatever leaves the card is listed, and unknown fields stay', () => {
  const card = secured03({ 'x-team': 'orders', signatures: [{ protected: 'e30', signature: 'AA' }] });
  const { json, moves } = upgradeCard(card);
  expect(json['x-team']).toBe('orders');
  const gone = Object.keys(card).filter((key) => !(key in json));
  for (const key of [...gone, 'capabilities/stateTransitionHistory']) {
    expect(
      moves.some(({ from }) => from?.startsWith(`/${key}`)),
      key,
    ).toBe(true);
  }
});

test('authentication that 0.1 does not describe is kept, not guessed', () => {
  const { json, moves } = upgradeCard(card01({ authentication: { schemes: ['ApiKey'] } }));
  expect(json.authentication).toEqual({ schemes: ['ApiKey'] });
  expect(json.securitySchemes).toBeUndefined();
  expect(moves.find(({ from }) => from === '/authentication').message).toContain('by hand');
});

test('a 1.0 card stays as it is', () => {
  expect(upgradeCard(secured10())).toEqual({ json: secured10(), moves: [] });
  expect(upgradeCard(upgradeCard(card03()).json).moves).toEqual([]);
});

test('upgrading breaks nothing, and leaves the original alone', () => {
  fc.assert(
    fc.property(damagedCard, (card) => {
      const original = JSON.stringify(card);
      const { json } = upgradeCard(card);
      expect(JSON.stringify(card)).toBe(original);
      expect(diffCards(card, json).filter(({ impact }) => impact === 'breaking')).toEqual([]);
    }),
    runs,
  );
});
