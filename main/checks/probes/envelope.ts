import type { JsonObject } from '#shared/json';
import type { Request } from './link';

/** Rewrites the JSON-RPC envelope of a call. */
export function withEnvelope(change: (envelope: JsonObject) => unknown): Required<Pick<Request, 'wire'>> {
  return {
    wire: (call) => ({ ...call, body: Buffer.from(JSON.stringify(change(JSON.parse(String(call.body))))) }),
  };
}

export function withId(id: string): Request {
  const { wire } = withEnvelope((call) => ({ ...call, id }));
  return { wire: (call) => ({ ...wire(call), requestId: id }) };
}

export const noSuchMethod = withEnvelope((call) => ({ ...call, method: 'NoSuchMethod' }));
