import type { Net } from '#main/net/net';
import type { CardFetch } from '#main/workspace/agent-store';
import type { Attempt } from '#shared/api/agents';
import { readCard } from '#shared/card/read';
import type { Finding } from '#shared/finding';
import { excerpt, plural } from '#shared/format';
import type { Problem } from '#shared/problem';
import type { CardDocument } from './card-document';
import { type FetchOptions, type Probe, probe } from './card-fetch';
import { advertises, isOlderCardPath, namesCard, type Place, placesFor, standardCardPath } from './locations';

export interface DiscoverOptions {
  /** How to fetch this address: its headers may be a saved agent's. */
  fetchOptions(url: URL): FetchOptions | Promise<FetchOptions>;
  /** To try when the typed address had no scheme, and the likelier one finds no web server. */
  otherScheme?: URL;
  /** Narrows the places to try. */
  only?(place: Place): boolean;
  onAttempt?(attempt: Attempt): void;
}

export interface Found {
  /** The address that was asked, with any secret in it masked. */
  url: string;
  document: CardDocument;
  fetch: CardFetch;
}

/** With both `found` and `problem`, the document is unreadable or is another agent's card. */
export interface Discovery {
  attempts: Attempt[];
  found?: Found;
  problem?: Problem;
}

/** The `card-discovery` rule (§8.2). */
function placeFindings(url: URL): Finding[] {
  if (url.pathname.endsWith(standardCardPath)) return [];
  const finding = {
    rule: 'card-discovery',
    spec: '§8.2',
    fix: `Serve the card at ${standardCardPath} as well.`,
  };
  return isOlderCardPath(url)
    ? [
        {
          ...finding,
          level: 'warning',
          message: 'The card is at an older address. Newer clients look for agent-card.json.',
        },
      ]
    : [
        {
          ...finding,
          level: 'info',
          message: 'The card is not at a well-known address, so clients must be given its URL.',
        },
      ];
}

function toFound({ attempt, document, fetch, findings = [] }: Probe): Found | undefined {
  if (!document || !fetch) return undefined;
  return {
    url: attempt.url,
    document,
    fetch: { ...fetch, findings: [...placeFindings(new URL(attempt.url)), ...findings] },
  };
}

function isTypedAgent({ document }: Probe, typed: URL): boolean {
  const interfaces = document?.parsed.ok ? readCard(document.parsed.json).interfaces : [];
  return interfaces.some(({ url, source }) => source !== 'provider' && advertises(url, typed));
}

function credentialsProblem({ url, status, exchangeId }: Attempt): Problem {
  const hint = 'Add the header that it expects, such as Authorization, to the card headers.';
  return {
    code: 'needs-credentials',
    message: `${url} needs credentials (HTTP ${status}).`,
    hint,
    cliHint: "Give the header that it expects with --card-header 'Name: value'.",
    exchangeId,
  };
}

/** The most telling reason why none of these is the card. */
function explainMiss(probes: Probe[], typed: URL): Omit<Discovery, 'attempts'> {
  const withOutcome = (outcome: Attempt['outcome']) =>
    probes.find(({ attempt }) => attempt.outcome === outcome);
  const other = withOutcome('other-agent');
  const found = other && toFound(other);

  const unreadable = withOutcome('unreadable');
  if (unreadable) {
    const { url, detail, exchangeId } = unreadable.attempt;
    const message = `The card at ${url} cannot be read. ${detail}`;
    return { found: toFound(unreadable), problem: { code: 'card-unreadable', message, exchangeId } };
  }
  const refused = withOutcome('needs-credentials');
  if (refused) return { found, problem: credentialsProblem(refused.attempt) };
  if (found?.document.parsed.ok) {
    const name = excerpt(readCard(found.document.parsed.json).name, 60);
    const message = `${typed.pathname} has no card. The card of "${name}" at ${found.url} does not advertise that path, so it may be another agent.`;
    return {
      found,
      problem: {
        code: 'other-agent',
        message,
        hint: 'If that is the agent you mean, use the address of its card.',
      },
    };
  }
  const failure = probes.find(({ problem }) => problem)?.problem;
  if (failure) return { problem: failure };

  const broken = probes.find(
    ({ attempt }) => (attempt.status ?? 0) >= 500 || attempt.status === 429,
  )?.attempt;
  const tried = `No Agent Card was found at ${typed.host}, in ${plural(probes.length, 'attempt')}.`;
  return {
    problem: {
      code: 'no-card',
      message: broken ? `${tried} ${broken.url} answered HTTP ${broken.status}.` : tried,
      hint: 'Give the exact URL of the card, or add the endpoint with no card.',
      cliHint: 'Give the exact URL of the card, or call the endpoint itself with --no-card.',
      exchangeId: broken?.exchangeId,
    },
  };
}

/** Tries one address at a time, the most specific first. `exact` says whether the typed one is retried. */
async function search(
  net: Net,
  typed: URL,
  options: DiscoverOptions,
  exact: 'read' | 'guess',
): Promise<Discovery> {
  const probes: Probe[] = [];
  const attempts = () => probes.map(({ attempt }) => attempt);

  for (const { url, relation } of placesFor(typed).filter(options.only ?? Boolean)) {
    // Something at the typed path, even a broken card, outranks whatever is further up.
    if (relation === 'above' && probes.some(({ attempt }) => attempt.outcome === 'unreadable')) break;
    const result = await probe(
      net,
      url,
      relation === 'exact' ? exact : 'guess',
      await options.fetchOptions(url),
    );
    if (result.attempt.outcome === 'card' && relation === 'above' && !isTypedAgent(result, typed)) {
      result.attempt = {
        ...result.attempt,
        outcome: 'other-agent',
        detail: 'A card that does not advertise this URL',
      };
    }
    probes.push(result);
    options.onAttempt?.(result.attempt);

    const { outcome } = result.attempt;
    if (outcome === 'card') return { attempts: attempts(), found: toFound(result) };
    if (outcome === 'other-agent' || (outcome === 'unreadable' && namesCard(url))) break;
    if (!result.connected || (result.problem?.code === 'limit' && namesCard(url))) break;
    // One address may hang, as a stream does. Two failures in a row mean the server.
    if (probes.slice(-2).filter(({ problem }) => problem && problem.code !== 'redirect').length === 2) break;
  }

  return { attempts: attempts(), ...explainMiss(probes, typed) };
}

/** Looks for the card of the agent at `typed`. */
export async function discover(net: Net, typed: URL, options: DiscoverOptions): Promise<Discovery> {
  const { otherScheme } = options;
  const first = await search(net, typed, options, otherScheme ? 'guess' : 'read');
  // A TLS port hangs up on plain HTTP or answers 400, and a plain port fails the handshake.
  const code = first.problem?.code;
  const isWrongScheme =
    first.attempts.every(({ status }) => status === undefined || status === 400) &&
    (['reset', 'bad-reply', 'no-card', 'not-tls'].includes(code ?? '') ||
      (code === 'refused' && !typed.port));
  if (!otherScheme || !isWrongScheme) return first;

  const second = await search(net, otherScheme, options, 'guess');
  const isBetter = second.attempts.some(({ status }) => status) || second.problem?.code === 'tls';
  return { ...(isBetter ? second : first), attempts: [...first.attempts, ...second.attempts] };
}
