import { isUtf8 } from 'node:buffer';
import type { TrafficStore } from '#main/workspace/traffic-store';
import type { Exchange, HeaderList, Timing } from '#shared/api/traffic';
import { formatBytes } from '#shared/format';
import { headerValue } from '#shared/headers';
import { fail } from '#shared/problem';
import { version } from '../../package.json';

/** A HAR is one JSON text, which its readers hold in memory whole. */
const largestExport = 64 * 1024 * 1024;

const pairs = (list: HeaderList) => list.map(([name, value]) => ({ name, value }));

/** In HAR, `connect` includes `ssl`, and -1 is a phase that did not happen. */
function timingsOf({ connected, secured, firstByte, end }: Timing) {
  const ready = secured ?? connected ?? 0;
  const answered = firstByte ?? end ?? ready;
  return {
    connect: secured ?? connected ?? -1,
    ssl: secured === undefined ? -1 : secured - (connected ?? 0),
    send: 0,
    wait: Math.max(0, answered - ready),
    receive: Math.max(0, (end ?? answered) - answered),
  };
}

function entryOf(exchange: Exchange, sent: Buffer | undefined, received: Buffer) {
  const { request, response, timing } = exchange;
  const isGrpc = request.method === 'GRPC';
  const mimeType = (headers: HeaderList = []) =>
    headerValue(headers, 'content-type') ?? (isGrpc ? 'application/grpc' : '');
  const content = (bytes: Buffer, marker: string) =>
    !isGrpc && isUtf8(bytes)
      ? { text: bytes.toString() }
      : { text: bytes.toString('base64'), [marker]: 'base64' };
  const common = { httpVersion: isGrpc ? 'HTTP/2' : 'HTTP/1.1', cookies: [], headersSize: -1 };
  return {
    startedDateTime: new Date(exchange.startedAt).toISOString(),
    time: timing.end ?? timing.firstByte ?? timing.secured ?? timing.connected ?? 0,
    comment: exchange.purpose.label,
    request: {
      ...common,
      method: isGrpc ? 'POST' : request.method,
      // URL leaves these as they are, and the format's URI does not allow them.
      url: request.url.replace(/[|^{}`\\]|(?<=\/\/.*\/.*)[[\]]|%(?![\da-f]{2})/gi, encodeURIComponent),
      headers: pairs(request.headers),
      queryString: pairs([...new URL(request.url).searchParams]),
      postData: sent && { mimeType: mimeType(request.headers), ...content(sent, '_encoding') },
      bodySize: sent?.length ?? 0,
    },
    response: {
      ...common,
      status: response ? (response.status ?? Number(headerValue(response.headers, ':status') ?? 200)) : 0,
      statusText: response?.statusText ?? '',
      headers: pairs(response?.headers ?? []),
      content: {
        size: received.length,
        mimeType: mimeType(response?.headers),
        ...content(received, 'encoding'),
      },
      redirectURL: headerValue(response?.headers ?? [], 'location') ?? '',
      bodySize: -1,
      _trailers: exchange.trailers && pairs(exchange.trailers),
      _grpcStatus: exchange.grpcStatus,
      _error: exchange.problem?.message,
    },
    cache: {},
    timings: timingsOf(timing),
    _findings: exchange.findings,
  };
}

/** HAR 1.2, oldest first. Secrets are masked, as they are in the record. */
export function toHar(store: TrafficStore, exchanges: Exchange[]): string {
  let size = 0;
  const entries = exchanges
    .toSorted((a, b) => a.id - b.id)
    .map((exchange) => {
      const sent = store.requestBody(exchange.id);
      size += exchange.responseBytes + (sent?.length ?? 0);
      if (size > largestExport) {
        fail(
          'limit',
          `That is more than the limit of ${formatBytes(largestExport)} for one HAR file.`,
          'Narrow the filter.',
        );
      }
      return entryOf(
        exchange,
        sent,
        Buffer.concat(Array.from(store.batches(exchange.id), ({ bytes }) => bytes)),
      );
    });
  return JSON.stringify(
    { log: { version: '1.2', creator: { name: 'A2A Loupe', version }, entries } },
    null,
    2,
  );
}
