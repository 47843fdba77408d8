import { asArray, asObject, asString, asStrings, isObject, type JsonObject } from '#shared/json';
import { parseObject } from '#shared/json-limits';
import type { NacosLink } from './link';
import { everyCatalogPage, everyPage, everyV3Page } from './pages';
import { ignoreRefusal, isRefusal } from './reply';
import { everyGroup } from './settings';
import { withV1Naming } from './v1-naming';

export type Metadata = Record<string, string>;

/** An instance as Nacos has it. */
export interface Host {
  ip: string;
  port: number;
  cluster: string;
  weight: number;
  healthy: boolean;
  enabled: boolean;
  metadata: Metadata;
}

export interface ServiceName {
  group: string;
  name: string;
}

export interface Service extends ServiceName {
  metadata: Metadata;
  hosts: Host[];
  /** False when it came from a client call, which leaves out disabled instances and the service's metadata. */
  isWhole: boolean;
}

function readMetadata(json: unknown): Metadata {
  const entries = Object.entries(asObject(json) ?? {}).filter(([, value]) => value !== null);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)]),
  );
}

export function readHost(json: JsonObject): Host {
  return {
    ip: asString(json.ip) ?? '',
    port: Number(json.port),
    cluster: asString(json.clusterName) ?? 'DEFAULT',
    weight: typeof json.weight === 'number' ? json.weight : 1,
    healthy: json.healthy !== false,
    enabled: json.enabled !== false,
    metadata: readMetadata(json.metadata),
  };
}

const readHosts = (json: unknown) => asArray(json).filter(isObject).map(readHost);

/** The filters are regular expressions that match anywhere, so they only narrow, and we compare the names. */
const asFilter = (name: string) => name.replace(/[^\w:-]/g, '.');

/** The naming service of one namespace, by the fullest call that this server and this login allow. */
export class Naming {
  constructor(
    private readonly link: NacosLink,
    private readonly namespaceId: string,
  ) {}

  /** The services of a group. Where Nacos gives only their names, `service` reads each. */
  async list(group: string): Promise<(ServiceName | Service)[]> {
    const { hasV3 } = await this.link.server();
    if (!hasV3) return group === everyGroup ? this.allNames() : this.v1Names(group);
    try {
      return await this.withInstances(group);
    } catch (error) {
      if (!isRefusal(error) || group === everyGroup) throw error;
      // Up to 3.1 a server at its factory default gives anyone the names of one group.
      return (await this.v1Names(group).catch(ignoreRefusal)) ?? Promise.reject(error);
    }
  }

  /** One that does not exist has no hosts. */
  async service({ group, name }: ServiceName): Promise<Service> {
    const { hasV3 } = await this.link.server();
    const empty = { group, name, metadata: {}, hosts: [], isWhole: true };
    const reading = hasV3
      ? this.withInstances(group, name).then((found) => found.find((each) => each.name === name) ?? empty)
      : this.fromCatalog(empty);
    const whole = await reading.catch(ignoreRefusal);
    return whole ?? { ...empty, hosts: await this.enabledHosts(empty, hasV3), isWhole: false };
  }

  /** v3's only list that shows every cluster, and health as it really is. */
  async withInstances(group: string, partOfName = ''): Promise<Service[]> {
    const { namespaceId } = this;
    const items = await everyV3Page(this.link, {
      action: `list the services of ${namespaceId}`,
      path: '/v3/admin/ns/service/list',
      params: {
        namespaceId,
        withInstances: true,
        groupNameParam: group === everyGroup ? undefined : asFilter(group),
        serviceNameParam: asFilter(partOfName) || undefined,
      },
    });
    const services = items.map((item) => ({
      group: asString(item.groupName) ?? '',
      name: asString(item.serviceName) ?? '',
      metadata: readMetadata(item.metadata),
      hosts: Object.values(asObject(item.clusterMap) ?? {}).flatMap((cluster) =>
        readHosts(asObject(cluster)?.hosts),
      ),
      isWhole: true,
    }));
    return services.filter((service) => group === everyGroup || service.group === group);
  }

  private async v1Names(group: string): Promise<ServiceName[]> {
    const { link, namespaceId } = this;
    const names = await withV1Naming(link, namespaceId, `list the services of ${namespaceId}`, (proxy) =>
      everyPage(async ({ pageNo, pageSize }) => {
        const { count, data } = await proxy.getServiceList(pageNo, pageSize, group);
        return { total: count, items: asStrings(data) };
      }),
    );
    return names.map((name) => ({ group, name }));
  }

  /** The services of every group. */
  async allNames(): Promise<ServiceName[]> {
    const { link, namespaceId } = this;
    const call = { action: `list the services of ${namespaceId}`, params: { namespaceId } };
    const items = (await link.server()).hasV3
      ? await everyV3Page(link, { ...call, path: '/v3/admin/ns/service/list' })
      : await everyCatalogPage(link, { ...call, path: '/v1/ns/catalog/services' }, 'serviceList');
    return items.map((item) => ({ group: asString(item.groupName) ?? '', name: asString(item.name) ?? '' }));
  }

  private async fromCatalog(service: Service): Promise<Service> {
    const { link, namespaceId } = this;
    const action = `read the instances of ${service.name}`;
    const params = { namespaceId, serviceName: `${service.group}@@${service.name}` };
    const { json } = await link.call({ action, path: '/v1/ns/catalog/service', params });
    const clusters = asArray(json.clusters).map((cluster) => {
      const clusterName = asString(asObject(cluster)?.name);
      return everyCatalogPage(
        link,
        { action, path: '/v1/ns/catalog/instances', params: { ...params, clusterName } },
        'list',
      );
    });
    const hosts = readHosts((await Promise.all(clusters)).flat());
    return { ...service, metadata: readMetadata(asObject(json.service)?.metadata), hosts };
  }

  /** v1 first, because it shows every cluster and v3 only the default one. */
  private async enabledHosts({ group, name }: ServiceName, hasV3: boolean): Promise<Host[]> {
    const { link, namespaceId } = this;
    const action = `read the instances of ${name}`;
    try {
      const text = await withV1Naming(link, namespaceId, action, (proxy) =>
        proxy.queryList(`${group}@@${name}`, '', 0, false),
      );
      return readHosts(parseObject(text)?.hosts);
    } catch (error) {
      if (!hasV3 || !isRefusal(error)) throw error;
      const params = { namespaceId, groupName: group, serviceName: name };
      return readHosts(await link.data({ action, path: '/v3/client/ns/instance/list', params }));
    }
  }
}
