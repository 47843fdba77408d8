import { describe, expect, it } from 'vitest';
import { chooseEndpoint, switchEndpoint } from '#shared/a2a/choose-endpoint';
import { readCard } from '#shared/card/read';
import { cardFor } from '../../support/agents';

function remedyFor(url, cardUrl, protocolBinding = 'JSONRPC') {
  const card = readCard(
    cardFor(url, { supportedInterfaces: [{ url, protocolBinding, protocolVersion: '1.0' }] }),
  );
  return chooseEndpoint(card, undefined, `${cardUrl}/card.json`).notices[0]?.remedies[0].endpoint.url;
}

describe("the card's own origin", () => {
  it.each([
    ['http://0.0.0.0:9999/a?b=c', 'https://agent.example', 'https://agent.example/a?b=c'],
    ['http://[::]:9999/', 'http://[fd00::5]:81', 'http://[fd00::5]:81/'],
    ['http://localhost:9999/', 'http://10.0.0.5:81', 'http://10.0.0.5:81/'],
    ['http://agent.example/a', 'https://agent.example', 'https://agent.example/a'],
  ])('is offered for %s from %s', (advertised, source, offered) => {
    expect(remedyFor(advertised, source)).toBe(offered);
  });

  it.each([
    ['http://localhost:9999/', 'http://127.0.0.1:9999'],
    ['https://api.example/a', 'https://www.example'],
  ])('is not offered for %s from %s', (advertised, source) => {
    expect(remedyFor(advertised, source)).toBeUndefined();
  });

  it('leaves gRPC its port', () => {
    expect(remedyFor('0.0.0.0:50051', 'http://10.0.0.5:81', 'GRPC')).toBe('http://10.0.0.5:50051/');
  });
});

describe('switching', () => {
  const rpc = { url: '/rpc', binding: 'jsonrpc', version: '1.0' };
  const rest = { url: '/rest', binding: 'http+json', version: '1.0' };
  const oldRest = { url: '/old', binding: 'http+json', version: '0.3' };
  const oldRpc = { url: '/old-rpc', binding: 'jsonrpc', version: '0.3' };

  it.each([
    [rpc, { binding: 'http+json' }, rest],
    [rpc, { binding: 'http+json', version: '0.3' }, oldRest],
    [rpc, { version: '0.3' }, oldRpc],
    [rest, { version: '0.1' }, { ...rpc, version: '0.1' }],
    [rpc, { binding: 'grpc' }, { ...rpc, binding: 'grpc' }],
  ])('from %j by %j gives %j', (current, change, expected) => {
    expect(switchEndpoint([rpc, rest, oldRest, oldRpc], current, change)).toEqual(expected);
  });
});
