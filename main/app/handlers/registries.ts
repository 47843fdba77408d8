import { Connections } from '#main/discovery/nacos/connections';
import { NacosAgents } from '#main/discovery/nacos/nacos-agents';
import { Scans } from '#main/discovery/nacos/scans';
import { Watch } from '#main/discovery/nacos/watch';
import type { registryCalls } from '#shared/api/registries';
import type { Handlers } from './handlers';

export const registryHandlers: Handlers<typeof registryCalls> = {
  'registries.list': (_input, services) => services.use(Connections).store.connections(),
  'registries.test': ({ draft, jobId }, services, { jobs }) =>
    jobs.run(jobId, (signal) => services.use(Connections).test(draft, signal)),
  'registries.save': ({ draft }, services) => services.use(Connections).save(draft),
  'registries.switch': ({ registryId, enabled }, services) =>
    services.use(Connections).setEnabled(registryId, enabled),
  'registries.remove': ({ registryId }, services) => services.use(Connections).remove(registryId),

  'registries.scan': ({ jobId, ...request }, services, { jobs }) =>
    jobs.track(jobId, (progress) => services.use(Scans).scan(request, progress)),
  'registries.entries': ({ offset, limit, ...filter }, services) =>
    services.use(Connections).store.entries(filter, offset, limit),
  'registries.keys': (filter, services) =>
    services
      .use(Connections)
      .store.entries(filter)
      .items.map(({ key }) => key),
  'registries.entry': ({ key }, services) => services.use(Connections).store.get(key).entry,
  'registries.add': ({ keys }, services) => services.use(NacosAgents).add(keys),
  'registries.poll': ({ registryId, jobId }, services, { jobs }) =>
    jobs.run(jobId, (signal) => services.use(Watch).poll(registryId, signal)),

  'registries.instances': ({ agentId }, services) => services.use(NacosAgents).instances(agentId),
  'registries.pin': ({ agentId, instanceId }, services) => services.use(NacosAgents).pin(agentId, instanceId),
};
