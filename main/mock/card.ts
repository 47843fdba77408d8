import type { RequestHandler } from 'express';
import type { JsonObject } from '#shared/json';
import { isLegacyRequest, versions } from './versions';

/** A 1.0 card as JSON, less its interfaces, which only the server knows. */
export type MockCard = JsonObject;

export const paths = { card: '/.well-known/agent-card.json', jsonRpc: '/a2a/jsonrpc', rest: '/a2a/rest' };

function addresses(host: string) {
  return [
    { url: `http://${host}${paths.jsonRpc}`, transport: 'JSONRPC' },
    { url: `http://${host}${paths.rest}`, transport: 'HTTP+JSON' },
    { url: host, transport: 'GRPC' },
  ] as const;
}

export function withInterfaces(card: MockCard, host: string): JsonObject {
  const supportedInterfaces = versions.flatMap((protocolVersion) =>
    addresses(host).map(({ url, transport }) => ({ url, protocolBinding: transport, protocolVersion })),
  );
  return { name: card.name, description: card.description, supportedInterfaces, ...card };
}

/** It keeps `supportedInterfaces` for 1.0 clients that fetch the card without naming their version. */
function legacyCard(card: MockCard, host: string): JsonObject {
  const additionalInterfaces = addresses(host);
  const [preferred] = additionalInterfaces;
  return {
    ...withInterfaces(card, host),
    protocolVersion: '0.3.0',
    url: preferred.url,
    preferredTransport: preferred.transport,
    additionalInterfaces,
  };
}

/**
 * The SDK's own card route writes out its internal shape, empty fields and all, and leaves the preferred
 * pair out of `additionalInterfaces` (0.3§5.6.4).
 */
export function cardRoute(card: MockCard): RequestHandler {
  const lastModified = new Date().toUTCString();
  return (request, response) => {
    // The name that the caller used is the one known to reach us, also through a forwarded port.
    const { host } = request;
    response.set({ 'Cache-Control': 'max-age=60', 'Last-Modified': lastModified, Vary: 'A2A-Version' });
    response.json(isLegacyRequest(request) ? legacyCard(card, host) : withInterfaces(card, host));
  };
}
