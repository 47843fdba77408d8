import type { AgentSettings, Notice } from '../api/agents';
import type { Card, CardInterface } from '../card/model';
import type { Problem, Remedy } from '../problem';
import { isLoopbackHost, isUnspecifiedHost, parseAddress, parseUrl } from '../url';
import { bindingsOf, type Endpoint, isBinding, isVersion, protocolLabel } from './protocol';

export interface EndpointChoice {
  endpoint?: Endpoint;
  endpointProblem?: Problem;
  notices: Notice[];
}

/** The interface as an endpoint, if we speak its binding and version. A relative address is read from `cardUrl`. */
export function toEndpoint(offered: CardInterface, cardUrl?: string): Endpoint | undefined {
  const { binding, version, tenant } = offered;
  if (!isBinding(binding) || !isVersion(version)) return undefined;
  const resolved = cardUrl && !parseAddress(offered.url) ? parseUrl(offered.url, cardUrl) : undefined;
  const url = resolved?.href ?? offered.url;
  // Late 0.2 cards name the other two bindings, which are the same there as in 0.3.
  const spoken = version === '0.2' && binding !== 'jsonrpc' ? '0.3' : version;
  return bindingsOf(spoken).includes(binding) ? { url, binding, version: spoken, tenant } : undefined;
}

export function isSameEndpoint(a: Endpoint, b: Endpoint): boolean {
  return (
    a.url === b.url &&
    a.binding === b.binding &&
    a.version === b.version &&
    (a.tenant ?? '') === (b.tenant ?? '')
  );
}

/** What the card offers that can be called unasked, best first. */
export function offeredEndpoints(card: Card, cardUrl?: string): Endpoint[] {
  return card.interfaces.flatMap((entry) => {
    const endpoint = entry.source === 'provider' ? undefined : toEndpoint(entry, cardUrl);
    return endpoint && parseAddress(endpoint.url) ? [endpoint] : [];
  });
}

const byHand = { hint: 'Set an endpoint by hand.', cliHint: 'Give one with --endpoint URL.' };

function whyUncallable(card: Card): Problem {
  const [first] = card.interfaces;
  if (!first)
    return {
      code: 'no-endpoint',
      message: 'The card gives no address to call.',
      ...byHand,
    };
  const endpoint = toEndpoint(first);
  if (endpoint && first.source === 'provider') {
    return {
      code: 'no-endpoint',
      message: `The card gives no address to call, only its provider's site, ${first.url}.`,
      hint: 'Confirm that the agent is there, or set an endpoint by hand.',
      cliHint: byHand.cliHint,
      remedies: [{ label: "Use the provider's address", endpoint }],
    };
  }
  if (endpoint) {
    return {
      code: 'no-endpoint',
      message: `"${first.url}" in the card is not an address.`,
      ...byHand,
    };
  }
  const binding = isBinding(first.binding) ? first.binding : 'jsonrpc';
  const remedies = (['1.0', '0.3'] as const).map((version): Remedy => {
    const guess = { url: first.url, binding, version, tenant: first.tenant };
    return { label: `Try ${protocolLabel(guess)}`, endpoint: guess };
  });
  const message = `The card offers ${protocolLabel(first)}, which A2A Loupe does not speak.`;
  return { code: 'unsupported', message, hint: 'Pick a binding and a version to try.', remedies };
}

/** The endpoint at the origin that served the card. gRPC mostly has a port of its own, and keeps it. */
export function atOrigin(endpoint: Endpoint, advertised: URL, source: URL): Endpoint {
  const moved = new URL(
    endpoint.binding === 'grpc' ? advertised : source.origin + advertised.pathname + advertised.search,
  );
  moved.hostname = source.hostname;
  return { ...endpoint, url: moved.href };
}

const isLocalhost = ({ hostname }: URL) => /^((.+\.)?localhost|127\.0\.0\.1|\[::1\])$/.test(hostname);

/** What an agent behind a TLS proxy advertises when it does not know of the proxy. */
export function dropsTls({ binding }: Endpoint, advertised: URL, source: URL): boolean {
  const isSameHost = advertised.hostname === source.hostname;
  return binding !== 'grpc' && isSameHost && source.protocol === 'https:' && advertised.protocol === 'http:';
}

/** An address that only the agent's own machine can reach, in a card that came from another. */
function isOwnMachine(advertised: URL, source: URL): boolean {
  if (advertised.hostname === source.hostname) return false;
  return (
    isUnspecifiedHost(advertised.hostname) || (isLoopbackHost(advertised.hostname) && !isLocalhost(source))
  );
}

function wrongAddress(endpoint: Endpoint, cardUrl: string | undefined): Notice[] {
  const advertised = parseAddress(endpoint.url);
  const source = cardUrl ? parseUrl(cardUrl) : undefined;
  if (!advertised || !source) return [];
  const inClear = dropsTls(endpoint, advertised, source);
  if (!inClear && !isOwnMachine(advertised, source)) return [];

  const fixed = atOrigin(endpoint, advertised, source);
  const shown = inClear ? 'origin' : 'host';
  const message = `The card came from ${source[shown]} but advertises ${advertised[shown]}${inClear ? ', which is not encrypted' : ''}.`;
  return [{ message, remedies: [{ label: `Use ${new URL(fixed.url)[shown]}`, endpoint: fixed }] }];
}

/** The user's choice, or else the card's preference among what we speak (§8.3.2). */
export function chooseEndpoint(
  card: Card,
  choice: AgentSettings['choice'],
  cardUrl?: string,
): EndpointChoice {
  const offered = offeredEndpoints(card, cardUrl);
  const endpoint = choice?.endpoint ?? offered[0];
  if (!endpoint) return { endpointProblem: whyUncallable(card), notices: [] };
  if (choice?.manual) return { endpoint, notices: [] };

  const notices = wrongAddress(endpoint, cardUrl);
  const listed = card.interfaces.flatMap((entry) => toEndpoint(entry, cardUrl) ?? []);
  if (!listed.some((each) => isSameEndpoint(each, endpoint))) {
    const closest = offered.find((each) => protocolLabel(each) === protocolLabel(endpoint)) ?? offered[0];
    notices.push({
      message: `The card no longer lists ${protocolLabel(endpoint)} at ${endpoint.url}, which is still in use.`,
      remedies: closest && [{ label: `Use ${protocolLabel(closest)} at ${closest.url}`, endpoint: closest }],
    });
  }
  return { endpoint, notices };
}

/** The offered interface with this binding or version. Where there is none, `current` is overridden. */
export function switchEndpoint(
  offered: Endpoint[],
  current: Endpoint,
  { binding, version }: Partial<Pick<Endpoint, 'binding' | 'version'>>,
): Endpoint {
  const allowed = binding ? [binding] : bindingsOf(version ?? current.version);
  const matching = [current, ...offered].filter((each) => allowed.includes(each.binding));
  const fitting = matching.filter((each) => !version || each.version === version);
  // A change of version alone keeps the binding where it can.
  const exact = fitting.find((each) => each.binding === current.binding) ?? fitting[0];
  const base = matching[0] ?? { ...current, binding: binding ?? 'jsonrpc' };
  return exact ?? { ...base, version: version ?? base.version };
}
