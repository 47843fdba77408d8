import { splitFrames } from '#main/net/framing';
import type { TrafficStore } from '#main/workspace/traffic-store';
import type { SearchHit } from '#shared/api/app';
import type { Exchange, TrafficFilter } from '#shared/api/traffic';
import { literalPattern, snippetOf } from '#shared/format';

const hitsPerSlice = 20;
const exchangesPerSlice = 500;
const sliceMs = 50;

function firstMatch(
  store: TrafficStore,
  exchange: Exchange,
  pattern: RegExp,
): { text: string; frame?: number } | undefined {
  const { id, request, response, problem } = exchange;
  const headers = [...request.headers, ...(response?.headers ?? [])].map((header) => header.join(': '));
  const text = [request.url, ...headers, problem?.message, store.requestBody(id)].join('\n');
  if (pattern.test(text)) return { text };

  for (const { bytes, firstFrame } of store.batches(id)) {
    if (!pattern.test(bytes.toString())) continue;
    const frames = splitFrames(response?.framing ?? 'body', bytes).map(String);
    const offset = frames.findIndex((frame) => pattern.test(frame));
    if (offset >= 0) return { text: frames[offset] ?? '', frame: firstFrame + offset };
  }
  return undefined;
}

/**
 * Scans the raw traffic, newest first, for a slice of time. An index of it would cost more than the
 * recording itself. `before` is the `next` of the previous slice.
 */
export function searchTraffic(
  store: TrafficStore,
  query: string,
  before?: number,
  filter?: TrafficFilter,
): { hits: SearchHit[]; next?: number } {
  const pattern = literalPattern(query);
  const deadline = performance.now() + sliceMs;
  const hits: SearchHit[] = [];
  const exchanges = store.before(before ?? Number.MAX_SAFE_INTEGER, exchangesPerSlice, filter);

  for (const exchange of exchanges) {
    const match = firstMatch(store, exchange, pattern);
    const { id: exchangeId, purpose, request } = exchange;
    if (match) {
      const { agentId, turnId, label } = purpose;
      const snippet = snippetOf(match.text, query);
      hits.push({
        kind: 'traffic',
        title: `${label} ${request.url}`,
        snippet,
        agentId,
        turnId,
        exchangeId,
        frame: match.frame,
      });
    }
    if (hits.length === hitsPerSlice || performance.now() > deadline) return { hits, next: exchangeId };
  }
  return { hits, next: exchanges.length === exchangesPerSlice ? exchanges.at(-1)?.id : undefined };
}
