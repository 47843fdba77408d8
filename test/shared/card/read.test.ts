import { AgentCard } from '@a2a-js/sdk';
import { describe, expect, test } from 'vitest';
import { readCard } from '#shared/card/read';
import { cardLikeness } from '#shared/card/recognise';
import { card01, card02, card03, card10, iface, secured03, secured10 } from './cards';

const addresses = (json) =>
  readCard(json).interfaces.map(
    ({ source, binding, version, url }) => `${source} ${binding} ${version} ${url}`,
  );

describe('reading a card', () => {
  test.each([
    ['1.0', card10()],
    ['1.0', card02({ endpoints: { http: 'https://a.example/v1' } })],
    ['0.3', card03({ supportedInterfaces: [iface()] })],
    ['0.3', card02({ protocol_version: '0.3.0' })],
    ['0.2', card02()],
    ['0.2', card02({ protocolVersion: '0.2.5' })],
    ['0.1', card01()],
  ])('tells a %s card', (version, json) => {
    expect(readCard(json).protocolVersion).toBe(version);
  });

  test('offers supportedInterfaces, endpoints, url and additionalInterfaces in that order, once each', () => {
    const json = card03({
      url: 'https://a.example/main',
      additionalInterfaces: [
        { url: 'https://a.example/main', transport: 'HTTP-JSON-RPC' },
        { url: 'a.example:443', transport: 'grpc' },
      ],
      endpoints: { REST: '/rest', '/help': 'Shows help' },
      supportedInterfaces: [iface({ url: 'https://a.example/v1', protocolVersion: '1.0.1' })],
    });
    expect(addresses(json)).toEqual([
      'supportedInterfaces jsonrpc 1.0 https://a.example/v1',
      'endpoints http+json 0.3 https://a.example/rest',
      'url jsonrpc 0.3 https://a.example/main',
      'additionalInterfaces grpc 0.3 a.example:443',
    ]);
  });

  test("offers the provider's URL only when there is nothing else", () => {
    expect(addresses(card02({ url: '' }))).toEqual(['provider jsonrpc 0.2 https://example.com']);
  });

  test("an interface with no version takes the card's, and an empty tenant is absent", () => {
    const [entry] = readCard(
      card10({ iconUrl: null, supportedInterfaces: [iface({ protocolVersion: null, tenant: '' })] }),
    ).interfaces;
    expect(entry.version).toBe('1.0');
    expect(entry).not.toHaveProperty('tenant');
  });

  test('reads snake_case, switches written as text, and a declared id', () => {
    const card = readCard({
      agent_id: 'a7',
      capabilities: { streaming: 'True', push_notifications: true },
      default_input_modes: ['text'],
    });
    expect(card).toMatchObject({
      declaredId: 'a7',
      inputModes: ['text'],
      capabilities: { streaming: true, pushNotifications: true },
    });
  });

  test("reads security in either encoding, and in the JS SDK's in-memory form", () => {
    const older = secured03();
    expect(
      readCard(card10({ securitySchemes: older.securitySchemes, security: older.security })),
    ).toMatchObject({
      securitySchemes: [
        { kind: 'apiKey', location: 'header', parameter: 'X-Key' },
        { flows: [{ kind: 'authorizationCode' }, { kind: 'clientCredentials' }] },
      ],
      security: [[{ scheme: 'key', scopes: [] }], [{ scheme: 'oauth', scopes: ['read'] }]],
    });
    const served = JSON.parse(JSON.stringify(AgentCard.fromJSON(secured10())));
    expect(readCard(served).securitySchemes).toEqual(readCard(secured10()).securitySchemes);
  });

  test('turns 0.1 authentication into schemes and requirements', () => {
    expect(readCard(card01())).toMatchObject({
      securitySchemes: [{ kind: 'http', scheme: 'bearer' }],
      security: [[{ scheme: 'Bearer', scopes: [] }]],
    });
    expect(readCard(card01({ authentication: { schemes: ['public'] } })).security).toEqual([]);
  });
});

test.each([
  ['card', card10()],
  ['card', { name: 'x', url: 'https://a.example', capabilities: {} }],
  ['maybe', { name: 'svc', status: 'ok' }],
  ['no', { name: 'NotFound', error: 'no such route' }],
  ['no', { detail: 'Not Found' }],
  ['no', { jsonrpc: '2.0', id: null, error: { code: -32600 } }],
])('likeness to a card is "%s" for %j', (likeness, json) => {
  expect(cardLikeness(json)).toBe(likeness);
});
