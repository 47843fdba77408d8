import { cardFor, events, startAgent } from './agents';

export const schemes = {
  bearer: { httpAuthSecurityScheme: { scheme: 'bearer' } },
  basic: { httpAuthSecurityScheme: { scheme: 'Basic' } },
  header: { apiKeySecurityScheme: { location: 'header', name: 'X-Key' } },
  query: { apiKeySecurityScheme: { location: 'query', name: 'k' } },
  cookie: { apiKeySecurityScheme: { location: 'cookie', name: 'session' } },
  mtls: { mtlsSecurityScheme: {} },
};

/** The security fields of a 1.0 card. Each alternative lists the schemes that apply together. */
export function securedBy(alternatives: string[][], securitySchemes: object = schemes) {
  const together = (names) => ({ schemes: Object.fromEntries(names.map((name) => [name, { list: [] }])) });
  return { securitySchemes, securityRequirements: alternatives.map(together) };
}

export function startSecuredAgent(
  security,
  script = (_request, reply) => reply.result(events.message('Done.')),
  options = {},
) {
  return startAgent(script, { card: (origin) => cardFor(`${origin}/rpc`, security), ...options });
}

/** Adds the agent, and gives the calls of its Auth tab. */
export async function authFor(app, url, options = {}) {
  const { id: agentId } = await app.add(url, options);
  const status = () => app.call('auth.status', { agentId });
  const call = async (name, input = {}) =>
    app.call(name, { agentId, origin: (await status()).origin, ...input });
  return {
    agentId,
    status,
    call,
    save: (scheme, value, username?) => call('auth.save', { scheme, value, username }),
    ask: (text = 'hello') => app.ask(agentId, text),
  };
}

/** A secret as it is, in a URL, and in base64 at each alignment. */
export function formsOf(secret: string) {
  const encoded = ['', 'x', 'xx'].map((pad) =>
    Buffer.from(pad + secret)
      .toString('base64')
      .slice(4, -4),
  );
  return [secret, encodeURIComponent(secret), ...encoded];
}
