import type { NacosSource, ScanRequest } from '#shared/api/registries';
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
  /** How many lists could. */
  listsRead: number;
  /** Whether the scan would have come upon this agent, were it still there. */
  covers(source: NacosSource): boolean;
}

export const namesIn = (list: string[] = []) => [...new Set(list.map((name) => name.trim()).filter(Boolean))];

export async function scopeOf(catalog: Catalog, request: ScanRequest, group: string): Promise<Scope> {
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
  const isEverything = names.length + configs.length === 0;
  const oneGroup = group === everyGroup ? defaultGroup : group;
  const wantsAgents = hasA2aRegistry && (isEverything || names.length > 0);
  const wantsList = isEverything || (names.length > 0 && group === everyGroup);
  const agents = wantsAgents ? await attempt(catalog.agentNames()) : undefined;
  const services = wantsList ? await attempt(catalog.services(group)) : undefined;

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
  const isListed = ({ listing, group: own }: NacosSource) =>
    listing === 'a2a'
      ? agents !== undefined
      : listing === 'service' && services !== undefined && [everyGroup, own].includes(group);
  return {
    sources: isEverything ? listed : [...named, ...kept],
    problems,
    listsRead: Number(agents !== undefined) + Number(services !== undefined),
    covers: (source) => isEverything && isListed(source),
  };
}
