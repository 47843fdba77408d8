import type { Services } from '#main/services';
import { bindingsOf, type Endpoint, isVersion, type Version } from '#shared/a2a/protocol';
import type { Instance } from '#shared/api/registries';
import { majorMinor } from '#shared/card/read-version';
import { parseAddress } from '#shared/url';
import type { FetchOptions } from '../card-fetch';
import { cardAddressIn } from './instances';
import { type CardSearch, cardAt, cardBeside, endpointsAt } from './live-card';
import { type EndpointVerdict, type HealthComplaint, probeEndpoint, probeHealth } from './probes';

/** An address that Nacos gives for an agent: an instance's, or the one in its card or its service's metadata. */
export type Site = Pick<Instance, 'id' | 'url' | 'binding' | 'claimedVersion' | 'metadata' | 'healthy'>;

/** What was found at a site. */
export interface Visit extends CardSearch {
  site: Site;
  /** What its own card offers. */
  endpoints: Endpoint[];
  /** What a client that trusts Nacos would call. */
  registered?: Endpoint;
  verdict?: EndpointVerdict;
  complaint?: HealthComplaint;
}

interface VisitPlan {
  name: string;
  /** Nacos keeps a card for it, so it is no gateway. */
  hasCard: boolean;
  replicaPorts: Set<string>;
  cardsOnly?: boolean;
  options: FetchOptions;
}

function findCard(
  { context: { net } }: Services,
  site: Site,
  { name, options }: VisitPlan,
): Promise<CardSearch> {
  const url = parseAddress(site.url);
  if (!url) {
    const message = `Nacos gives ${site.id} an address that cannot be called.`;
    return Promise.resolve({ connected: false, problem: { code: 'no-endpoint', message } });
  }
  if (site.binding === 'grpc') return Promise.resolve({ connected: true });
  const named = site.binding ? cardAddressIn(site.metadata, url.origin) : url.href;
  return named ? cardAt(net, named, options) : cardBeside(net, url.href, name, options);
}

/** Gateways say 0.2.0 or nothing, and have no card. */
function versionOf(
  { claimedVersion = '', binding = 'jsonrpc' }: Site,
  own: Endpoint | undefined,
  isCardless: boolean,
): Version {
  if (isCardless && /^(v?0\.2(\.0)?)?$/i.test(claimedVersion)) return 'gateway';
  const claimed = majorMinor(claimedVersion) ?? '';
  if (isVersion(claimed) && bindingsOf(claimed).includes(binding)) return claimed;
  return own?.version ?? '0.3';
}

/** Fetches a site's card, and then asks its endpoint and its health paths how it is. */
export async function visit(services: Services, site: Site, plan: VisitPlan): Promise<Visit> {
  const { options } = plan;
  const search = await findCard(services, site, plan);
  const endpoints = search.live ? endpointsAt(search.live, site.url, plan.replicaPorts) : [];
  const isCardless = !search.live && !plan.hasCard;
  const { url, binding } = site;
  const own = endpoints.find((each) => each.binding === binding);
  const registered = binding
    ? { url, binding, version: versionOf(site, own, isCardless), tenant: own?.tenant }
    : endpoints[0];
  const found = { ...search, site, endpoints, registered };
  if (plan.cardsOnly || !search.connected) return found;

  const verdict = registered && (await probeEndpoint(services.client, registered, isCardless, options));
  const origin = binding === 'grpc' ? undefined : parseAddress(url)?.origin;
  return {
    ...found,
    verdict,
    complaint: origin ? await probeHealth(services.context.net, origin, options) : undefined,
  };
}

/** Why a call to this site would fail, or should not be made. */
export function troubleOf(found: Visit): string | undefined {
  const { connected, problem, verdict, complaint, endpoints, site } = found;
  if (!connected) return problem?.message;
  if (verdict?.kind === 'down') return verdict.problem.message;
  const isElsewhere = endpoints.some(({ binding, url }) => binding === site.binding && url !== site.url);
  if (verdict?.kind === 'missing' && !isElsewhere) return 'Its A2A endpoint gives 404.';
  return complaint?.message;
}
