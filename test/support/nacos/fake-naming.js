import { failure, ok, page, raw, slice } from './fake-replies.js';

/** The service that these parameters name. Only `create` makes one. */
function serviceOf(state, { namespaceId = 'public', groupName = 'DEFAULT_GROUP', serviceName }, create) {
  const [name, group = groupName] = serviceName.split('@@').reverse();
  const key = `${namespaceId} ${group} ${name}`;
  if (create && !state.services.has(key))
    state.services.set(key, { namespaceId, group, name, metadata: {}, hosts: new Map() });
  return state.services.get(key);
}

const hostsOf = (service) => [...(service?.hosts.values() ?? [])];
const clustersOf = (service) => [...new Set(hostsOf(service).map(({ clusterName }) => clusterName))];
const inCluster = (service, cluster) => hostsOf(service).filter(({ clusterName }) => clusterName === cluster);
const enabled = (hosts) => hosts.filter((host) => host.enabled);

export function namingRoutes(state) {
  const find = (params) => serviceOf(state, params);
  const hostKey = ({ ip, port }) => `${ip}:${port}`;
  const register = (params) => {
    const { ip, port, clusterName = 'DEFAULT', weight = 1, metadata = '{}' } = params;
    if (params.heartBeat === 'true') {
      return find(params)?.hosts.has(hostKey(params)) ? ok('ok') : failure(200, 21_003, 'instance not found');
    }
    const flags = {
      healthy: params.healthy !== 'false',
      enabled: (params.enabled ?? params.enable) !== 'false',
    };
    const host = {
      ip,
      port: Number(port),
      clusterName,
      weight: Number(weight),
      ...flags,
      metadata: JSON.parse(metadata),
    };
    serviceOf(state, params, true).hosts.set(hostKey(params), host);
    return ok('ok');
  };
  const deregister = (params) => {
    find(params)?.hosts.delete(hostKey(params));
    return ok('ok');
  };
  const describe = (params) => {
    find(params).metadata = JSON.parse(params.metadata);
    return ok('ok');
  };
  const matching = ({ namespaceId, groupNameParam = '', serviceNameParam = '' }) => {
    const pattern = new RegExp(`^.*${groupNameParam}.*@@.*${serviceNameParam}.*$`);
    return [...state.services.values()].filter(
      (each) => each.namespaceId === namespaceId && pattern.test(`${each.group}@@${each.name}`),
    );
  };
  const names = (params) => {
    const doms = matching({ namespaceId: params.namespaceId })
      .filter(({ group }) => group === params.groupName)
      .map(({ name }) => name);
    return { count: doms.length, doms: slice(doms, params) };
  };
  const v1Client = [
    ['POST /v1/ns/instance', 'client', register],
    ['DELETE /v1/ns/instance', 'client', deregister],
    [
      'PUT /v1/ns/instance/beat',
      'client',
      (params) => ({ code: find(params)?.hosts.has(hostKey(params)) ? 10_200 : 20_404 }),
    ],
    ['GET /v1/ns/service/list', 'client', names],
    [
      'GET /v1/ns/instance/list',
      'client',
      (params) => ({ name: params.serviceName, hosts: enabled(hostsOf(find(params))) }),
    ],
  ];

  const outline = ({ name, group }) => ({ name, groupName: group });
  const catalogServices = (params) => {
    const all = matching(params).map(outline);
    return { count: all.length, serviceList: slice(all, params) };
  };
  const catalogService = (params) => {
    const service = find(params);
    if (!service) return raw(`caused: service ${params.serviceName} is not found!;`, 500);
    return {
      service: { name: service.name, metadata: service.metadata },
      clusters: clustersOf(service).map((name) => ({ name })),
    };
  };
  const catalogInstances = (params) => {
    const hosts = inCluster(find(params), params.clusterName);
    return { count: hosts.length, list: slice(hosts, params) };
  };
  if (state.version.startsWith('2')) {
    return [
      ...v1Client,
      ['PUT /v1/ns/service', 'admin', describe],
      ['GET /v1/ns/catalog/services', 'admin', catalogServices],
      ['GET /v1/ns/catalog/service', 'admin', catalogService],
      ['GET /v1/ns/catalog/instances', 'admin', catalogInstances],
    ];
  }

  const detail = (service) => ({
    serviceName: service.name,
    groupName: service.group,
    metadata: service.metadata,
    clusterMap: Object.fromEntries(
      clustersOf(service).map((name) => [name, { hosts: inCluster(service, name) }]),
    ),
  });
  return [
    ...(state.version.startsWith('3.1') ? v1Client : []),
    ['POST /v3/client/ns/instance', 'client', register],
    ['DELETE /v3/client/ns/instance', 'client', deregister],
    [
      'GET /v3/client/ns/instance/list',
      'client',
      (params) => ok(enabled(inCluster(find(params), params.clusterName || 'DEFAULT'))),
    ],
    ['PUT /v3/admin/ns/service', 'admin', describe],
    [
      'GET /v3/admin/ns/service/list',
      'admin',
      (params) => page(matching(params), params, params.withInstances === 'true' ? detail : outline),
    ],
  ];
}
