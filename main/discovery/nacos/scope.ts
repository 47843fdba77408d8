import type { Entry, NacosSource, ScanRequest } from '#shared/api/registries';
import { excerpt, plural } from '#shared/format';
import { Failure, type Problem } from '#shared/problem';
import { endpointGroup } from './a2a-registry';
import type { Catalog } from './catalog';
import type { ServiceName } from './naming';
import { ignoreRefusal, isRefusal } from './reply';
import { defaultGroup, everyGroup, splitGrouped } from './settings';

/** Their services are the endpoints of other registries, and would show each agent twice. */
const internalGroups = [endpointGroup, 'mcp-endpoints'];
const isPlain = ({ group }: ServiceName) => !internalGroups.includes(group);

/** What a scan is to look at. */
export interface Scope {
  sources: NacosSource[];
  /** Lists that could not be read. */
  problems: Problem[];
  /** The group whose services were listed, which may be less than was asked for. */
  group: string;

  /** Whether the scan would have come upon this agent, were it still there. */
  covers(source: NacosSource): boolean;
}

export const namesIn = (list: string[] = []) => [...new Set(list.map((name) => name.trim()).filter(Boolean))];

export const isOfEverything = ({ names, configs }: ScanRequest) =>
  namesIn(names).length + namesIn(configs).length === 0;

/** Listing across groups is an admin call, so some who may list one group may not list them all. */
async function servicesOf(catalog: Catalog, group: string, problems: Problem[]) {
  try {
    return { group, services: await catalog.services(group) };
  } catch (error) {
    if (group !== everyGroup || !isRefusal(error)) throw error;
    const services = await catalog.services(defaultGroup);
    problems.push({
      ...error.problem,
      message: `Services outside ${defaultGroup} were left out. ${error.message}`,
      hint: 'Name another group to scan that one, or log in as a user who may list them all.',
    });
    return { group: defaultGroup, services };
  }
}

/** Names the other groups that have services, where this login may list them. */
export async function groupsLeftOut({ client }: Catalog, group: string): Promise<Problem[]> {
  const all = (await client.naming.allNames().catch(ignoreRefusal)) ?? [];
  const others = all.filter((each) => each.group !== group && isPlain(each));
  if (others.length === 0) return [];
  const groups = excerpt([...new Set(others.map((each) => each.group))].sort().join(', '), 200);
  const message = `Only the group ${group} was scanned, which leaves out ${plural(others.length, 'service')} in ${groups}.`;
  return [
    {
      code: 'registry',
      message,
      hint: `To scan them all, set the group to ${everyGroup} under Scope or in the connection.`,
    },
  ];
}

/** `known` is what earlier scans found here. With not one list to go by, a scan of everything fails. */
export async function scopeOf(
  catalog: Catalog,
  request: ScanRequest,
  wantedGroup: string,
  known: Entry[],
): Promise<Scope> {
  const { link, namespace } = catalog.client;
  const { hasA2aRegistry } = await link.server();
  const sourceOf = (listing: NacosSource['listing'], place: ServiceName): NacosSource => ({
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
  const oneGroup = wantedGroup === everyGroup ? defaultGroup : wantedGroup;
  const hasBareName = names.some((name) => !name.includes('@@'));
  const wantsAgents = hasA2aRegistry && (isEverything || hasBareName);
  const wantsList = isEverything || (hasBareName && wantedGroup === everyGroup);
  const agents = wantsAgents ? await attempt(catalog.agentNames()) : undefined;
  const listing = wantsList ? await attempt(servicesOf(catalog, wantedGroup, problems)) : undefined;
  const { services, group = wantsList ? oneGroup : wantedGroup } = listing ?? {};

  if (isEverything && !agents && !services && problems[0]) throw new Failure(problems[0]);

  const listed = [
    ...(agents ?? []).map((name) => sourceOf('a2a', { group: defaultGroup, name })),
    ...(services ?? []).filter(isPlain).map((each) => sourceOf('service', each)),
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
  const sources = isEverything ? [...listed, ...knownConfigs] : [...named, ...kept];
  const wasListed = { a2a: agents !== undefined, service: services !== undefined, config: true };
  return {
    // A list that grows between two pages repeats an item, and a service can be named in two ways.
    sources: [...new Map(sources.map((source) => [JSON.stringify(source), source])).values()],
    problems,
    group,
    covers: ({ listing, group: own }) =>
      isEverything && wasListed[listing] && (listing !== 'service' || [everyGroup, own].includes(group)),
  };
}
