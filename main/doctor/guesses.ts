import { cardBase } from '#main/discovery/locations';
import { atOrigin, isSameEndpoint } from '#shared/a2a/choose-endpoint';
import { type Endpoint, protocolLabel } from '#shared/a2a/protocol';
import type { StepName } from '#shared/diagnosis';
import type { Problem } from '#shared/problem';
import { parseAddress } from '#shared/url';
import { isAgent, type Probe } from './prober';

/** Where else an agent may be. No guess leaves the hosts of the endpoint and its card. */

const mostParents = 3;

function otherThan(known: Endpoint, guesses: Endpoint[]): Endpoint[] {
  const all = [{ ...known, url: parseAddress(known.url)?.href ?? known.url }, ...guesses];
  return all.filter(
    (each, index) => index > 0 && all.findIndex((one) => isSameEndpoint(one, each)) === index,
  );
}

export function withOtherScheme(url: URL): URL {
  const other = new URL(url);
  other.protocol = url.protocol === 'https:' ? 'http:' : 'https:';
  return other;
}

/** Likeliest first, with no slash at the end. */
function likelyPaths({ binding }: Endpoint, advertised: URL, cardUrl: URL | undefined): string[] {
  const path = advertised.pathname.replace(/\/$/, '');
  const base = cardUrl ? cardBase(cardUrl) : '';
  const segments = path.split('/');
  const parents = segments.map((_segment, end) => segments.slice(0, end).join('/')).reverse();
  return [
    path,
    // Some cards give the address of one operation.
    path.replace(/(\/v1)?\/message:\w+$/, ''),
    // A gateway may add a prefix, of which the agent behind it knows nothing.
    ...(base ? [base] : []),
    ...(path.startsWith(base) ? [] : [base + path]),
    ...(binding === 'http+json' ? [`${path}/v1`] : []),
    ...parents.slice(0, mostParents),
    `${base}/a2a`,
  ];
}

/** Other origins and paths for the same binding. `reached` says that its own origin takes connections. */
export function addressGuesses(endpoint: Endpoint, cardUrl: URL | undefined, reached: boolean): Endpoint[] {
  const advertised = parseAddress(endpoint.url);
  if (!advertised) return [];
  const at = (url: URL): Endpoint => ({ ...endpoint, url: url.href });
  const moved = cardUrl && [
    atOrigin(endpoint, advertised, cardUrl),
    at(Object.assign(new URL(advertised), { hostname: cardUrl.hostname })),
  ];
  if (endpoint.binding === 'grpc') {
    return otherThan(endpoint, [...(moved ?? []), ...(cardUrl ? [at(new URL(cardUrl.origin))] : [])]);
  }
  const origins = [...(reached ? [advertised.origin] : []), ...(cardUrl ? [cardUrl.origin] : [])];
  // REST paths are appended, so there a slash at the end makes no difference.
  const slash = advertised.pathname.endsWith('/') ? '/' : '';
  const endings = endpoint.binding === 'jsonrpc' ? [slash, slash ? '' : '/'] : [slash];
  const paths = likelyPaths(endpoint, advertised, cardUrl).flatMap((path) =>
    endings.map((end) => path + end),
  );
  const urls = origins.flatMap((origin) => paths.map((path) => new URL(origin + path + advertised.search)));
  return otherThan(endpoint, [...(moved ?? []), ...urls.map(at)]);
}

/** The same address under the other scheme. */
export function schemeGuesses(endpoint: Endpoint): Endpoint[] {
  const url = parseAddress(endpoint.url);
  return url ? [{ ...endpoint, url: withOtherScheme(url).href }] : [];
}

/** The same address on every binding. One JSON-RPC call shows a server of any version. */
export function protocolGuesses(url: string): Endpoint[] {
  return [
    { url, binding: 'jsonrpc', version: '1.0' },
    { url, binding: 'jsonrpc', version: '0.3' },
    { url, binding: 'http+json', version: '1.0' },
    { url, binding: 'http+json', version: '0.3' },
    { url, binding: 'grpc', version: '1.0' },
    { url, binding: 'grpc', version: '0.3' },
  ];
}

/** The first that answers best. One that asks for credentials may be the agent, or just its gate. */
export function bestOf(probes: Probe[]): Probe | undefined {
  return (
    probes.find(({ answer }) => answer === 'speaks') ??
    probes.find(isAgent) ??
    probes.find(({ answer }) => answer === 'guarded')
  );
}

/** The step that was wrong, going by what the endpoint that answers has different. */
export function differenceOf(known: Endpoint, found: Endpoint): StepName {
  const [from, to] = [parseAddress(known.url), parseAddress(found.url)];
  if (known.binding !== found.binding) return 'binding';
  if (from?.origin !== to?.origin) return 'address';
  return known.version === found.version ? 'path' : 'version';
}

/** The problem, with the endpoint that answers as its next step. */
export function withFound(problem: Problem, known: Endpoint, { endpoint, answer }: Probe): Problem {
  const url = parseAddress(endpoint.url);
  const difference = differenceOf(known, endpoint);
  const names: Partial<Record<StepName, string>> = { address: url?.origin, path: url?.pathname };
  const name = names[difference] ?? protocolLabel(endpoint);
  const isSure = answer !== 'guarded';
  return {
    ...problem,
    hint: isSure
      ? `An agent answers on ${protocolLabel(endpoint)} at ${endpoint.url}.`
      : `${endpoint.url} asks for credentials, so the agent may be there. None were sent to it.`,
    cliHint: undefined,
    remedies: [{ label: `${isSure ? 'Use' : 'Try'} ${name}`, endpoint }],
  };
}
