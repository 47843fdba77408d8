import { beforeAll, describe, expect, test } from 'vitest';
import { verifyCard } from '#shared/card/signature';
import { runPython } from './python';

const unsigned = {
  name: 'Café agent 世界',
  description: 'Signed by the Python SDK.',
  version: '1.0.0',
  supportedInterfaces: [
    { url: 'https://agent.example/a2a', protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
  ],
  capabilities: { streaming: true, pushNotifications: false },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 'echo', name: 'Echo', description: 'Repeats the message.', tags: ['echo'] }],
};

async function sign(algorithm, card) {
  const signed = await runPython('1.4.1', 'sign_card.py', [algorithm], card);
  return { card: signed.card, keys: [JSON.stringify(signed.jwk)] };
}

describe.each(['ES256', 'RS256'])('a card that a2a-sdk 1.4.1 signed with %s', (algorithm) => {
  let card;
  let keys;
  beforeAll(async () => {
    ({ card, keys } = await sign(algorithm, unsigned));
  });

  test('verifies', async () => {
    expect(await verifyCard(card, { keys })).toMatchObject({ outcome: 'verified', algorithm, form: 'spec' });
  });

  test('fails once a signed field changes', async () => {
    const supportedInterfaces = [{ ...card.supportedInterfaces[0], url: 'https://other.example/a2a' }];
    expect((await verifyCard({ ...card, supportedInterfaces }, { keys })).outcome).toBe('failed');
  });
});

test('a requirement with no scopes, which the SDK leaves out of the signature, is named as unsigned', async () => {
  const { card, keys } = await sign('ES256', {
    ...unsigned,
    securitySchemes: { bearer: { httpAuthSecurityScheme: { scheme: 'Bearer' } } },
    securityRequirements: [{ schemes: { bearer: {} } }],
  });
  expect(await verifyCard(card, { keys })).toMatchObject({
    outcome: 'verified',
    form: 'sdk',
    unsigned: [expect.stringMatching(/^\/securityRequirements/)],
  });
});

test('a card that the SDK serves with 0.3 fields added after signing verifies, and those are named', async () => {
  const [current] = unsigned.supportedInterfaces;
  const supportedInterfaces = [current, { ...current, protocolVersion: '0.3' }];
  const { card, keys } = await sign('ES256', { ...unsigned, supportedInterfaces });
  expect(await verifyCard(card, { keys })).toMatchObject({
    outcome: 'verified',
    unsigned: expect.arrayContaining(['/url']),
  });
});
