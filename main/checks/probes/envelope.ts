import type { JsonObject } from '#shared/json';
import type { Request } from './link';

/** Rewrites the JSON-RPC envelope of a call. */
export function withEnvelope(change: (envelope: JsonObject) => unknown): Request {
  return {
    unjudged: true,
    wire: (call) => ({ ...call, body: Buffer.from(JSON.stringify(change(JSON.parse(String(call.body))))) }),
  };
}

export const noSuchMethod = withEnvelope((call) => ({ ...call, method: 'NoSuchMethod' }));
