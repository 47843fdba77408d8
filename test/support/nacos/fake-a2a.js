import { failure, ok, page, raw } from './fake-replies.js';

const base = '/v3/admin/ai/a2a';
const cardFields =
  'protocolVersion name description version iconUrl capabilities skills url preferredTransport additionalInterfaces provider documentationUrl securitySchemes security defaultInputModes defaultOutputModes supportsAuthenticatedExtendedCard';
const capabilityFields = 'streaming pushNotifications stateTransitionHistory extensions';
const skillFields = 'id name description tags examples inputModes outputModes';

const asJavaObject = (json, fields) =>
  Object.fromEntries(fields.split(' ').map((key) => [key, json?.[key] ?? null]));

/** Unknown fields vanish, absent ones become null, and from 3.2.1 the 1.0 fields are filled in. */
function reserialise(json, version) {
  const card = {
    ...asJavaObject(json, cardFields),
    capabilities: asJavaObject(json.capabilities, capabilityFields),
    skills: json.skills?.map((skill) => asJavaObject(skill, skillFields)) ?? null,
  };
  if (version.startsWith('3.1')) return card;
  const { url, preferredTransport: protocolBinding, protocolVersion } = card;
  return {
    ...card,
    supportedInterfaces: json.supportedInterfaces ?? [{ url, protocolBinding, protocolVersion }],
  };
}

export function a2aRoutes(state) {
  if (state.version.startsWith('2')) return [];
  const keyOf = ({ namespaceId, agentName }) => `${namespaceId} ${agentName}`;
  const withAgent = (handle) => (params) => {
    const agent = state.agents.get(keyOf(params));
    return agent ? handle(agent, params) : failure(404, 50_100, 'Agent not found');
  };
  const publish =
    (isUpdate) =>
    ({ namespaceId, agentCard, registrationType = 'URL', setAsLatest }) => {
      const card = reserialise(JSON.parse(agentCard), state.version);
      const key = keyOf({ namespaceId, agentName: card.name });
      if (!isUpdate && state.agents.has(key)) return failure(409, 20_005, 'resource conflict');
      const agent = state.agents.get(key) ?? {
        namespaceId,
        name: card.name,
        cards: new Map(),
        endpoints: new Map(),
      };
      agent.cards.set(card.version, card);
      if (!isUpdate || setAsLatest === 'true')
        Object.assign(agent, { latest: card.version, registrationType });
      state.agents.set(key, agent);
      return ok('ok');
    };
  const summary = ({ name, latest, cards, registrationType }) => ({
    name,
    version: latest,
    latestPublishedVersion: latest,
    versionDetails: [...cards.keys()].map((version) => ({ version, latest: version === latest })),
    registrationType,
  });
  const list = (params) => {
    const { namespaceId, agentName, search } = params;
    if (!search) return raw('search is required', 400);
    const matches = (name) =>
      agentName !== undefined && (search === 'blur' ? name.includes(agentName) : name === agentName);
    return page(
      [...state.agents.values()].filter((agent) => agent.namespaceId === namespaceId && matches(agent.name)),
      params,
      summary,
    );
  };
  const card = ({ cards, latest, registrationType }, { version }) =>
    ok({ ...cards.get(version || latest), registrationType, latestVersion: true });
  const routes = [
    [`POST ${base}`, 'admin', publish(false)],
    [`PUT ${base}`, 'admin', publish(true)],
    [`GET ${base}/list`, 'admin', list],
    [`GET ${base}`, 'admin', withAgent(card)],
    [`DELETE ${base}`, 'admin', withAgent((_agent, params) => ok(state.agents.delete(keyOf(params))))],
  ];
  if (!state.version.startsWith('3.3')) return routes;

  // One call here replaces all of a version's endpoints, as it does those of one client.
  const setEndpoints = ({ endpoints }, params) =>
    ok(Boolean(endpoints.set(params.runtimeVersion, JSON.parse(params.endpoints))));
  const discover = ({ name, cards, latest, endpoints }, { version = latest }) => {
    const nativeDescriptor = cards.get(version);
    const endpointSets = [
      { source: 'RUNTIME', endpoints: endpoints.get(version) ?? [] },
      {
        source: 'DECLARED',
        endpoints: [{ uri: nativeDescriptor.url, transport: nativeDescriptor.preferredTransport }],
      },
    ];
    return ok({
      agentName: name,
      version,
      callInterfaces: [{ protocol: 'a2a', nativeDescriptor, endpointSets }],
    });
  };
  return [
    ...routes,
    ['POST /v3/client/ai/agents/endpoints', 'client', withAgent(setEndpoints)],
    ['DELETE /v3/client/ai/agents/endpoints', 'client', withAgent(({ endpoints }) => ok(endpoints.clear()))],
    ['GET /v3/client/ai/agents/search', 'client', (params) => page([], params, summary)],
    ['GET /v3/client/ai/agents', 'client', withAgent(discover)],
  ];
}
