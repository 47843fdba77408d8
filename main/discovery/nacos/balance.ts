import type { Endpoint } from '#shared/a2a/protocol';
import type { Instance } from '#shared/api/registries';
import { parseAddress } from '#shared/url';

const hostOf = (url: string) => parseAddress(url)?.host;

/** Where this instance takes calls of this binding, if it does. */
export function urlAt({ url, binding, seen }: Instance, wanted: Endpoint): string | undefined {
  const offered = seen?.endpoints.filter((each) => each.binding === wanted.binding) ?? [];
  const own = offered.find((each) => each.version === wanted.version) ?? offered[0];
  // The registered address is the one that is known to be reachable, unless the card has one for each version.
  const differsByVersion = offered.some((each) => each.url !== own?.url);
  if (binding === wanted.binding && !(own && (seen?.misplaced || differsByVersion))) return url;
  if (seen || binding || wanted.binding === 'grpc') return own?.url;
  // It has only just registered, and is most likely built as the others are.
  const [origin, like] = [parseAddress(url)?.origin, parseAddress(wanted.url)];
  return origin && like && origin + like.pathname + like.search;
}

/** Whether a call to this address went to this instance. */
export function isAt({ url, seen }: Instance, address: string): boolean {
  return [url, ...(seen?.endpoints.map((each) => each.url) ?? [])].some(
    (own) => hostOf(own) === hostOf(address),
  );
}

export function countCalls(instances: Instance[], active: Endpoint[]): Record<string, number> {
  return Object.fromEntries(
    instances.map((each) => [each.id, active.filter(({ url }) => isAt(each, url)).length]),
  );
}

/** The one with the fewest active calls. Equals take turns, which also spreads calls that start together. */
export function leastBusy(
  instances: Instance[],
  active: Endpoint[],
  lastChosen: string | undefined,
): Instance | undefined {
  const well = instances.filter(({ seen }) => !seen?.trouble);
  const choices = well.length > 0 ? well : instances;
  const next = choices.findIndex(({ id }) => id === lastChosen) + 1;
  const calls = countCalls(choices, active);
  return [...choices.slice(next), ...choices.slice(0, next)].sort(
    (a, b) => (calls[a.id] ?? 0) - (calls[b.id] ?? 0),
  )[0];
}
