import type { Entry, NacosSource, ScanRequest } from '#shared/api/registries';
import { Failure, type Problem } from '#shared/problem';
import { endpointGroup } from './a2a-registry';
import type { Catalog } from './catalog';
import { defaultGroup, everyGroup, splitGrouped } from './settings';

/** Their services are the endpoints of other registries, and would show each agent twice. */
const internalGroups = [endpointGroup, 'mcp-endpoints'];

/** What a scan is to look at. */
export interface Scope {
  sources: NacosSource[];
  /** Lists that could not be read. */
  problems: Problem[];

  /** Whether the scan would have come upon this agent, were it still there. */
  covers(source: NacosSource): boolean;
}

export const namesIn = (list: string[] = []) => [...new Set(list.map((name) => name.trim()).filter(Boolean))];

export const isOfEverything = ({ names, configs }: ScanRequest) =>
  namesIn(names).length + namesIn(configs).length === 0;

/** `known` is what earlier scans found here. With not one list to go by, a scan of everything fails. */
export async function scopeOf(
  catalog: Catalog,
  request: ScanRequest,
  group: string,
  known: Entry[],
): Promise<Scope> {
  const { link, namespace } = catalog.client;
  const { hasA2aRegistry } = await link.server();
  const sourceOf = (
    listing: NacosSource['listing'],
    place: { group: string; name: string },
  ): NacosSource => ({
    kind: 'nacos',
    registryId: request.registryId,
    namespace,
    listing,
    group: place.group,
    name: place.name,
  });
  const problems: Problem[] = [];
  const attempt = <Result>(reading: Promise<Result>) =>
    reading.catch((error) => {
      if (!(error instanceof Failure) || link.signal?.aborted) throw error;
      problems.push(error.problem);
      return undefined;
    });

  const [names, configs] = [namesIn(request.names), namesIn(request.configs)];
  const isEverything = isOfEverything(request);
  const oneGroup = group === everyGroup ? defaultGroup : group;
  const wantsAgents = hasA2aRegistry && (isEverything || names.length > 0);
  const wantsList = isEverything || (names.length > 0 && group === everyGroup);
  const agents = wantsAgents ? await attempt(catalog.agentNames()) : undefined;
  const services = wantsList ? await attempt(catalog.services(group)) : undefined;

  if (isEverything && !agents && !services && problems[0]) throw new Failure(problems[0]);

  const listed = [
    ...(agents ?? []).map((name) => sourceOf('a2a', { group: defaultGroup, name })),
    ...(services ?? [])
      .filter((each) => !internalGroups.includes(each.group))
      .map((each) => sourceOf('service', each)),
  ];
  const named = names.flatMap((name) => {
    const matching = listed.filter((source) => source.name === name);
    return matching.length > 0 ? matching : sourceOf('service', splitGrouped(name, oneGroup));
  });
  const kept = configs.map((text) => sourceOf('config', splitGrouped(text, oneGroup)));
  // No list shows which configs are cards, so those that were named once are read again.
  const knownConfigs = known
    .filter(
      ({ source, problem, agentId }) =>
        source.listing === 'config' && (agentId || problem?.code !== 'not-found'),
    )
    .map(({ source }) => source);
  const wasListed = { a2a: agents !== undefined, service: services !== undefined, config: true };
  return {
    sources: isEverything ? [...listed, ...knownConfigs] : [...named, ...kept],
    problems,
    covers: ({ listing, group: own }) =>
      isEverything && wasListed[listing] && (listing !== 'service' || [everyGroup, own].includes(group)),
  };
}
