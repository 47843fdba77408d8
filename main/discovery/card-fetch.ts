import type { Net } from '#main/net/net';
import { Redactor } from '#main/net/redactor';
import { NetFailure, type NetRequest } from '#main/net/request';
import type { CardFetch } from '#main/workspace/agent-store';
import { judgeCardFetch } from '#shared/a2a/rules/jury';
import type { Attempt } from '#shared/api/agents';
import type { HeaderList } from '#shared/api/traffic';
import { cardLikeness } from '#shared/card/recognise';
import type { Finding } from '#shared/finding';
import { headerValue } from '#shared/headers';
import { limits } from '#shared/limits';
import type { Problem } from '#shared/problem';
import { type CardDocument, toDocument } from './card-document';
import { namesCard } from './locations';

export interface FetchOptions extends Pick<NetRequest, 'credentials' | 'secrets' | 'network' | 'signal'> {
  agentId?: string;
  timeoutMs?: number;
  /** The card that we hold, which a 304 confirms. */
  cached?: { bytes: Buffer; fetch?: CardFetch };
}

/** What one address gave. */
export interface Probe {
  attempt: Attempt;
  /** Also when it is not valid JSON, if it set out to be. */
  document?: CardDocument;
  fetch?: Omit<CardFetch, 'findings'>;
  /** What the reply rules say of the response that gave the card. */
  findings?: Finding[];
  problem?: Problem;
  connected: boolean;
}

/** Only the ETag: a date has one-second resolution, and says nothing of a rollback. */
function conditionalHeaders(fetch: CardFetch | undefined): HeaderList {
  return fetch?.etag ? [['If-None-Match', fetch.etag]] : [];
}

function classify(
  document: CardDocument,
  url: URL,
): Pick<Probe, 'document'> & Pick<Attempt, 'outcome' | 'detail'> {
  const { parsed, text } = document;
  if (!parsed.ok) {
    const meantAsJson = /^[\s\0\uFFFD]*\{/.test(text.slice(0, 200));
    if (meantAsJson) return { outcome: 'unreadable', detail: parsed.message, document };
    return { outcome: 'no-card', detail: /^\s*</.test(text) ? 'A web page' : 'Not a JSON object' };
  }
  const likeness = cardLikeness(parsed.json);
  // Many an endpoint answers a GET with its name and version, and means no card by it.
  const isCard = likeness === 'card' || (likeness === 'maybe' && namesCard(url));
  return isCard
    ? { outcome: 'card', detail: 'Agent Card', document }
    : { outcome: 'no-card', detail: 'JSON, but not a card' };
}

/** Asks one address for a card. Only a cancellation and our own faults are thrown. */
export async function probe(
  net: Net,
  url: URL,
  kind: 'read' | 'guess',
  options: FetchOptions,
): Promise<Probe> {
  const { agentId, timeoutMs = limits.cardTimeoutMs, cached, ...shared } = options;
  const shown = new Redactor(options.secrets).text(url.href);
  const began = performance.now();
  const attempt = (facts: Omit<Attempt, 'url' | 'ms'>) => ({
    url: shown,
    ms: performance.now() - began,
    ...facts,
  });
  try {
    const response = await net.read({
      ...shared,
      purpose: { label: 'Agent Card', agentId },
      method: 'GET',
      url: url.href,
      // Without the version, a server that has both gives its 0.3 card.
      headers: [['Accept', 'application/json'], ['A2A-Version', '1.0'], ...conditionalHeaders(cached?.fetch)],
      kind,
      timeout: { ms: timeoutMs, of: 'whole' },
      limit: { bytes: limits.cardBytes, of: 'a card' },
    });
    const { status, head, exchangeId } = response;
    const unchanged = status === 304 ? cached : undefined;
    if (status >= 300 && !unchanged) {
      const outcome = status === 401 || status === 403 ? 'needs-credentials' : 'no-card';
      const detail = outcome === 'no-card' ? head.statusText || `HTTP ${status}` : 'Needs credentials';
      return { attempt: attempt({ status, outcome, detail, exchangeId }), connected: true };
    }
    const { outcome, detail, ...found } = classify(toDocument(unchanged?.bytes ?? response.body), url);
    const fetch = unchanged?.fetch ?? {
      url: response.url,
      etag: headerValue(head.headers, 'etag'),
      exchangeId,
    };
    const card = found.document?.parsed.ok ? found.document.parsed.json : undefined;
    const { findings } = judgeCardFetch({ url: response.url, head }, card, exchangeId);
    return {
      attempt: attempt({ status, outcome, detail, exchangeId }),
      ...found,
      fetch,
      findings,
      connected: true,
    };
  } catch (error) {
    if (!(error instanceof NetFailure) || error.problem.code === 'cancelled') throw error;
    const { problem } = error;
    const failed = attempt({ outcome: 'failed', detail: problem.message, exchangeId: problem.exchangeId });
    return { attempt: failed, problem, connected: error.sent || problem.code === 'redirect' };
  }
}
