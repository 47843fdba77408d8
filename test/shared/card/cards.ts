import fc from 'fast-check';

const url = 'https://agent.example.com/a2a';

export const skill = (id, more = {}) => ({
  id,
  name: `Skill ${id}`,
  description: 'Does one thing.',
  tags: ['orders'],
  ...more,
});
export const iface = (more = {}) => ({ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0', ...more });

const common = () => ({
  name: 'Order agent',
  description: 'Tracks orders.',
  version: '1.2.0',
  provider: { organization: 'Example', url: 'https://example.com' },
  capabilities: { streaming: true },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [skill('track'), skill('refund')],
});

/** Through JSON, so that a field given as undefined is left out. */
const plain = (card) => JSON.parse(JSON.stringify(card));

/** Correct cards of each version. */
export const card10 = (more = {}) => plain({ ...common(), supportedInterfaces: [iface()], ...more });
export const card03 = (more = {}) =>
  plain({ ...common(), protocolVersion: '0.3.0', url, preferredTransport: 'JSONRPC', ...more });
export const card02 = (more = {}) => plain({ ...common(), url, ...more });
export const card01 = (more = {}) =>
  plain({
    name: 'Order agent',
    url,
    version: '1',
    capabilities: {},
    authentication: { schemes: ['Bearer'] },
    skills: [{ id: 'track', name: 'Track' }],
    ...more,
  });

export const bearer = { httpAuthSecurityScheme: { scheme: 'bearer' } };
export const needs = (name, ...list) => ({ schemes: { [name]: { list } } });
export const flow = { tokenUrl: 'https://id.example.com/token', scopes: { read: 'Read', write: 'Write' } };
export const codeFlow = { ...flow, authorizationUrl: 'https://id.example.com/authorize' };
export const oauth = (flows = { clientCredentials: flow }, more = {}) => ({
  oauth2SecurityScheme: { flows, ...more },
});

export const secured10 = (more = {}) =>
  card10({
    capabilities: {
      streaming: true,
      extendedAgentCard: true,
      extensions: [{ uri: 'https://example.com/ext/v1', description: 'Money', params: { currency: 'EUR' } }],
    },
    securitySchemes: {
      bearer,
      key: { apiKeySecurityScheme: { location: 'header', name: 'X-Key' } },
      oauth: oauth(),
    },
    securityRequirements: [needs('bearer'), needs('oauth', 'read')],
    skills: [
      skill('track', { examples: ['Where is 7?'], inputModes: ['application/json'] }),
      skill('refund', { securityRequirements: [needs('oauth', 'write')] }),
    ],
    ...more,
  });

export const secured03 = (more = {}) =>
  card03({
    additionalInterfaces: [
      { url, transport: 'JSONRPC' },
      { url: 'agent.example.com:443', transport: 'GRPC' },
    ],
    capabilities: { streaming: true, stateTransitionHistory: true },
    supportsAuthenticatedExtendedCard: true,
    securitySchemes: {
      key: { type: 'apiKey', in: 'header', name: 'X-Key' },
      oauth: { type: 'oauth2', flows: { authorizationCode: codeFlow, clientCredentials: flow } },
    },
    security: [{ key: [] }, { oauth: ['read'] }],
    skills: [skill('track'), skill('refund', { security: [{ oauth: ['write'], key: [] }] })],
    ...more,
  });

export function pathsIn(value, path = []) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => [[...path, key], ...pathsIn(child, [...path, key])]);
}

export function withValue(card, path, value) {
  const copy = structuredClone(card);
  const parent = path.slice(0, -1).reduce((object, key) => object?.[key], copy);
  if (typeof parent === 'object' && parent !== null) parent[path.at(-1)] = value;
  return plain(copy);
}

/** Cards with a few values replaced by any JSON at all, which reaches deeper than random JSON does. */
export const damagedCard = fc
  .constantFrom(secured10(), secured03(), card02(), card01())
  .chain((card) =>
    fc
      .array(
        fc.tuple(
          fc.constantFrom(...pathsIn(card)),
          fc.oneof(
            fc.jsonValue({ maxDepth: 2 }),
            fc.constantFrom(undefined, null, '', 'True', 'text', [], {}),
          ),
        ),
        { maxLength: 3 },
      )
      .map((edits) => edits.reduce((damaged, [path, value]) => withValue(damaged, path, value), card)),
  );

export const runs = { seed: 4, numRuns: Number(process.env.RUNS ?? 400) };
