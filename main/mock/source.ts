import type { Services } from '#main/services';
import { bindingNames } from '#shared/card/read-interfaces';
import type { JsonObject } from '#shared/json';
import { gatewayCard, plainCard } from './card';

/** The saved card of an agent. One that has none is given a card for the endpoint that it is called at. */
export function cardOfAgent({ agents }: Services, agentId: string): JsonObject {
  const { document } = agents.load(agentId);
  if (document?.parsed.ok) return document.parsed.json;
  const { name, endpoint } = agents.get(agentId);
  if (!endpoint) return plainCard(name);
  if (endpoint.version === 'gateway') return gatewayCard(name, endpoint.url);
  const { url, binding, version, tenant } = endpoint;
  return plainCard(name, {
    supportedInterfaces: [{ url, protocolBinding: bindingNames[binding], protocolVersion: version, tenant }],
  });
}
