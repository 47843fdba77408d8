import { isUtf8 } from 'node:buffer';
import type { TrafficStore } from '#main/workspace/traffic-store';
import type { Exchange, HeaderList } from '#shared/api/traffic';
import { fail } from '#shared/problem';
import { decoderOf } from './frames';

/** The connection writes these anew for each request. */
const setByTransport = /^(host|connection|content-length|transfer-encoding|te|proxy-authorization|:.*)$/i;

/** Where a secret stood. */
export const masked = /\*{8,}/;

/** A recorded request, as it would be made again. */
export interface RepeatableRequest {
  method: string;
  url: string;
  headers: HeaderList;
  body: Buffer;
  /** The body as text, if it is that. A gRPC message is ProtoJSON. */
  text?: string;
}

export async function repeatable(store: TrafficStore, exchange: Exchange): Promise<RepeatableRequest> {
  const { method, url, headers } = exchange.request;
  const isGrpc = method === 'GRPC';
  const body = store.requestBody(exchange.id) ?? Buffer.alloc(0);
  if (exchange.purpose.confidential && body.length > 0) {
    const message = 'The body of this request was not recorded, because the exchange held secrets.';
    fail('unsupported', message, 'Repeat the action that made it.');
  }
  const isOurs = (name: string) =>
    !setByTransport.test(name) && !(isGrpc && /^(content-type|user-agent|grpc-.*)$/i.test(name));
  const request = { method, url, headers: headers.filter(([name]) => isOurs(name)), body };
  if (!isGrpc) return { ...request, text: isUtf8(body) ? body.toString() : undefined };
  const json = (await decoderOf(exchange, 'request'))(body)[0]?.json;
  return { ...request, text: json === undefined ? undefined : JSON.stringify(json, null, 2) };
}

export const headerLines = (headers: HeaderList) => headers.map((header) => header.join(': ')).join('\n');
