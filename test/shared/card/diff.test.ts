import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { diffCards } from '#shared/card/diff';
import {
  bearer,
  card01,
  card03,
  card10,
  damagedCard,
  flow,
  iface,
  needs,
  oauth,
  pathsIn,
  runs,
  secured03,
  secured10,
  skill,
  withValue,
} from './cards';

/** With a new version, so that only the change itself is reported. */
const impacts = (before, after) =>
  diffCards(before, { ...after, version: '9' })
    .filter(({ pointer }) => pointer !== '/version')
    .map(({ impact, pointer }) => `${impact} ${pointer}`);
const at = (...interfaces) => ({ supportedInterfaces: interfaces.map(iface) });
const rest = { protocolBinding: 'HTTP+JSON' };
const requiring = (...securityRequirements) => ({ securityRequirements });
const withScheme = (s) => ({ securitySchemes: { s } });
const withExtension = (more) => ({
  capabilities: { streaming: true, extensions: [{ uri: 'urn:x:v1', ...more }] },
});
const signedBy = (kid, signature = 'AA') => ({
  signatures: [
    { protected: Buffer.from(JSON.stringify({ alg: 'ES256', kid })).toString('base64url'), signature },
  ],
});

test.each([
  ['a removed skill', 'breaking /skills/1', {}, { skills: [skill('track')] }],
  ['an added skill', 'compatible /skills/1', { skills: [skill('track')] }, {}],
  [
    'a reworded skill',
    'cosmetic /skills/1/description',
    {},
    { skills: [skill('refund'), skill('track', { description: 'New' })] },
  ],
  [
    'a narrowed skill',
    'breaking /skills/0/inputModes',
    { defaultInputModes: ['a/b', 'c/d'], skills: [skill('a')] },
    { defaultInputModes: ['a/b', 'c/d'], skills: [skill('a', { inputModes: ['a/b'] })] },
  ],
  ['a lost capability', 'breaking /capabilities/streaming', {}, { capabilities: {} }],
  ['a lost mode', 'breaking /defaultInputModes', { defaultInputModes: ['text/plain', 'image/png'] }, {}],
  ['a moved origin', 'security /supportedInterfaces/0/url', {}, at({ url: 'https://other.example/a2a' })],
  [
    'a move to plain HTTP',
    'security /supportedInterfaces/0/url',
    {},
    at({ url: 'http://agent.example.com/a2a' }),
  ],
  ['a moved path', 'breaking /supportedInterfaces/0/url', {}, at({ url: 'https://agent.example.com/v2' })],
  ['a new tenant', 'breaking /supportedInterfaces/0/url', {}, at({ tenant: 't' })],
  ['a removed interface', 'breaking /supportedInterfaces/1/url', at({}, rest), {}],
  ['an added interface', 'compatible /supportedInterfaces/1/url', {}, at({}, rest)],
  ['an added origin', 'security /supportedInterfaces/0/url', {}, at({ url: 'https://other.example' }, {})],
  ['a new preference', 'compatible /supportedInterfaces/0/url', at({}, rest), at(rest, {})],
  ['a new requirement', 'breaking /securityRequirements', {}, requiring(needs('a'))],
  ['a further scope', 'breaking /securityRequirements', requiring(needs('a')), requiring(needs('a', 'read'))],
  ['a dropped requirement', 'security /securityRequirements', requiring(needs('a')), {}],
  ['a dropped scope', 'security /securityRequirements', requiring(needs('a', 'read')), requiring(needs('a'))],
  [
    'an anonymous alternative',
    'security /securityRequirements',
    requiring(needs('a')),
    requiring(needs('a'), {}),
  ],
  [
    "a skill's dropped requirement",
    'security /skills/0',
    { skills: [skill('a', requiring(needs('a')))] },
    { skills: [skill('a')] },
  ],
  [
    'a moved token URL',
    'security /securitySchemes/s',
    withScheme(oauth()),
    withScheme(oauth({ clientCredentials: { ...flow, tokenUrl: 'https://other.example' } })),
  ],
  [
    'a renamed scheme',
    'cosmetic /securitySchemes/b',
    { securitySchemes: { a: bearer }, ...requiring(needs('a')) },
    { securitySchemes: { b: bearer }, ...requiring(needs('b')) },
  ],
  [
    'a newly required extension',
    'breaking /capabilities/extensions',
    withExtension(),
    withExtension({ required: true }),
  ],
  ['a lost signature', 'security /signatures', signedBy('k'), {}],
  ['a renewed signature', 'cosmetic /signatures', signedBy('k'), signedBy('k', 'BB')],
  ['an unknown field', 'compatible /x-price', { 'x-price': 1 }, { 'x-price': 2 }],
])('%s is %s', (_name, expected, before, after) => {
  expect(impacts(card10(before), card10(after))).toEqual([expected]);
});

test('a breaking change with no new version is pointed out', () => {
  expect(diffCards(card10(), card10({ capabilities: {} })).map(({ message }) => message)).toEqual([
    'The agent no longer offers streaming.',
    'The agent has a breaking change, but its version is still "1.2.0".',
  ]);
});

test('a 0.3 card and a 1.0 card that mean the same differ only in how they are written', () => {
  const before = card03({
    securitySchemes: { bearer: { type: 'http', scheme: 'Bearer' } },
    security: [{ bearer: [] }],
    supportsAuthenticatedExtendedCard: true,
  });
  const after = card10({
    ...at({ protocolVersion: '0.3' }),
    securitySchemes: { bearer },
    ...requiring({ schemes: { bearer: {} } }),
    capabilities: { streaming: true, extendedAgentCard: true },
  });
  expect(impacts(before, after)).toEqual(['cosmetic ']);
});

describe('nothing goes unreported', () => {
  test.each([
    ['1.0', secured10(signedBy('k'))],
    ['0.3', secured03()],
    ['0.1', card01()],
  ])('on a %s card, any changed value and any added field is a change', (_version, card) => {
    const edits = pathsIn(card).flatMap((path) => {
      const value = path.reduce((object, key) => object[key], card);
      if (typeof value === 'boolean') return [[path, !value]];
      if (typeof value === 'string') return [[path, `other${value}`]];
      return [[[...path, Array.isArray(value) ? value.length : 'unknown'], 'new']];
    });
    const silent = edits.filter(
      ([path, value]) => diffCards(card, withValue(card, path, value)).length === 0,
    );
    expect(silent).toEqual([]);
  });
});

function reordered(value, key) {
  if (Array.isArray(value)) return key === 'skills' ? value.map(reordered).reverse() : value.map(reordered);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .reverse()
      .map(([name, child]) => [name, reordered(child, name)]),
  );
}

test('a card against itself has no change, and reordered it has none that matters', () => {
  expect(diffCards(secured10(), reordered(secured10()))).toEqual([]);
  expect(diffCards(secured03(), reordered(secured03()))).toEqual([]);
  fc.assert(
    fc.property(damagedCard, (card) => {
      expect(diffCards(card, structuredClone(card))).toEqual([]);
      expect(
        diffCards(card, reordered(card)).filter(
          ({ impact }) => impact === 'breaking' || impact === 'security',
        ),
      ).toEqual([]);
    }),
    runs,
  );
});
