import { endpointGroup, endpointKey, endpointService } from '#main/discovery/nacos/a2a-registry';
import type { NacosClient } from '#main/discovery/nacos/client';
import type { ServiceName } from '#main/discovery/nacos/naming';
import { NacosFailure } from '#main/discovery/nacos/reply';
import { readCard } from '#shared/card/read';
import { bindingNames } from '#shared/card/read-interfaces';
import { fail } from '#shared/problem';
import { urlHost } from '#shared/url';
import { type MockCard, paths } from '../card';
import { legacyCard } from '../legacy-card';
import { type Address, instanceLease, type Lease, runtimeLease } from './lease';

const registryPath = '/v3/admin/ai/a2a';

const hostOf = ({ ip, port }: Address) => `${urlHost(ip)}:${port}`;

/** A plain service, with the metadata by which agents are commonly found. */
export function serviceRegistration(service: ServiceName, address: Address, card: MockCard): Lease {
  const rpc = card.served.find(({ binding }) => binding === 'jsonrpc');
  const skills = card.model.skills.map(({ id }) => id).join(',');
  if (rpc && card.isGateway) {
    return instanceLease(service, address, {
      a2a_endpoint: rpc.path || '/',
      a2a_protocol_version: '0.2.0',
      capabilities: skills,
      agent_unique_id: crypto.randomUUID(),
    });
  }
  return instanceLease(service, address, {
    a2a_card_url: `http://${hostOf(address)}${paths.card}`,
    ...(rpc &&
      skills && { a2a_endpoint: rpc.path || '/', a2a_protocol_version: rpc.version, capabilities: skills }),
  });
}

/**
 * A card in the A2A registry, and the mock as one of its endpoints. A card that someone else put there is
 * never changed or removed: the mock only joins it, as a replica does.
 */
export function agentRegistration(address: Address, card: MockCard): Lease {
  const { name: agentName, version } = card.model;
  const [preferred] = card.served;
  if (!agentName || !version || !preferred)
    fail('invalid-input', 'The A2A registry needs a card with a name and a version.');
  if (card.isGateway)
    fail('invalid-input', 'A gateway has no card for the A2A registry.', 'Register it as a plain service.');
  const transport = bindingNames[preferred.binding];
  const service = { group: endpointGroup, name: endpointService(agentName, version) };
  // Up to 3.2, an instance that registers over HTTP is known by its address alone, so it has one binding.
  const instance = instanceLease(service, address, {
    [endpointKey('path')]: preferred.path,
    [endpointKey('transport')]: transport,
    [endpointKey('supportTls')]: 'false',
    [endpointKey('protocolVersion')]: preferred.version,
    ...(preferred.tenant && { [endpointKey('tenant')]: preferred.tenant }),
  });
  const onePerBinding = card.served.filter(
    (each) => each === card.served.find(({ binding }) => binding === each.binding),
  );
  const runtime = runtimeLease(
    agentName,
    version,
    onePerBinding.map(({ path, binding }) => ({
      uri: `http://${hostOf(address)}${path}`,
      transport: bindingNames[binding],
    })),
  );
  const endpoint = async ({ link }: NacosClient) => ((await link.server()).hasAgentApi ? runtime : instance);
  let isOurs = false;

  async function publish({ link, namespace, agents }: NacosClient): Promise<void> {
    const server = await link.server();
    if (!server.hasA2aRegistry) {
      fail(
        'unsupported',
        `Nacos ${server.version} has no A2A registry, which came with 3.1.`,
        'Register as a plain service.',
      );
    }
    const [known] = await agents.list(agentName);
    if (known && !known.hasEndpoints) {
      fail(
        'registry',
        `Nacos has ${agentName} at a fixed address, so no call would reach the mock.`,
        'Give the card another name, or use another namespace.',
      );
    }
    if (known?.versions.some((each) => each.version === version)) return;
    const json = card.at(hostOf(address));
    // 3.1 reads only the shape of 0.3.
    const interfaces = readCard(json).interfaces.filter((each) => each.version === preferred?.version);
    const agentCard = JSON.stringify(
      card.model.protocolVersion === '0.3' && json.preferredTransport ? json : legacyCard(json, interfaces),
    );
    const params = { namespaceId: namespace, agentCard, registrationType: 'SERVICE', setAsLatest: false };
    try {
      await link.call({
        action: `register the card of ${agentName}`,
        method: known ? 'PUT' : 'POST',
        path: registryPath,
        params,
      });
      isOurs = true;
    } catch (error) {
      // A replica that started at the same moment got there first.
      if (!(error instanceof NacosFailure && error.status === 409)) throw error;
    }
  }

  async function withdraw({ link, namespace, agents, naming }: NacosClient): Promise<void> {
    const { hasAgentApi } = await link.server();
    const hosts = hasAgentApi
      ? await agents.runtimeHosts(agentName, String(version))
      : (await naming.service(service)).hosts;
    if (hosts.some((host) => hostOf(host) !== hostOf(address))) return;
    const params = { namespaceId: namespace, agentName, version };
    await link.call({
      action: `remove the card of ${agentName}`,
      method: 'DELETE',
      path: registryPath,
      params,
    });
    isOurs = false;
  }

  return {
    async take(client) {
      await publish(client);
      await (await endpoint(client)).take(client);
    },
    renew: async (client) => (await endpoint(client)).renew(client),
    async release(client) {
      await (await endpoint(client)).release(client);
      if (isOurs) await withdraw(client);
    },
  };
}
