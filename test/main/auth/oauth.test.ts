import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { events, sendJson, startServer } from '../../support/agents';
import { bytesOnDisk, openApp } from '../../support/app';
import { approve, clientSecret, startProvider } from '../../support/oidc';
import { authFor, formsOf, securedBy, startSecuredAgent } from '../../support/secured';

const oauth2 = (flows) => ({ oauth2SecurityScheme: { flows } });
const declared = {
  'OpenID Connect discovery': ({ discoveryUrl }) => ({
    openIdConnectSecurityScheme: { openIdConnectUrl: discoveryUrl },
  }),
  'the endpoints in a 0.3 scheme': ({ url }) => ({
    type: 'oauth2',
    flows: {
      clientCredentials: { tokenUrl: `${url}/token` },
      authorizationCode: { tokenUrl: `${url}/token`, authorizationUrl: `${url}/auth` },
      deviceCode: { tokenUrl: `${url}/token`, deviceAuthorizationUrl: `${url}/device/auth` },
    },
  }),
};
const machine = { client: { flow: 'clientCredentials', clientId: 'machine', scopes: 'read' }, clientSecret };
const desktop = { client: { flow: 'authorizationCode', clientId: 'desktop', scopes: 'openid read' } };
const tv = { client: { flow: 'deviceCode', clientId: 'tv', scopes: 'openid read' } };

async function setUp({ scheme = declared['OpenID Connect discovery'], openLink = approve } = {}) {
  const provider = await startProvider();
  onTestFinished(provider.close);
  const clock = { ahead: 0 };
  const security = securedBy([['sso']], { sso: scheme(provider) });
  const revoked = new Set();
  const agent = await startSecuredAgent(security, async ({ headers: { authorization } }, reply) => {
    if (revoked.has(authorization) || !(await provider.accepts(authorization)))
      return reply.response.writeHead(401).end();
    reply.result(events.message(`You sent ${authorization}`));
  });
  const app = openApp({ openLink, now: () => Date.now() + clock.ahead });
  const auth = await authFor(app, agent.url);
  const signIn = (request) => auth.call('auth.signIn', { scheme: 'sso', ...request });
  return { provider, agent, app, auth, signIn, clock, security, revoked };
}

describe.each(Object.entries(declared))('by %s', (_name, scheme) => {
  it.each([machine, desktop, tv])(
    '$client.flow gives a token that the agent takes, and that nobody sees',
    async (request) => {
      const { provider, app, auth, signIn } = await setUp({ scheme });
      await signIn(request);
      expect((await auth.ask()).text).toMatch(/^You sent Bearer \*+$/);
      const [{ token }] = (await auth.status()).saved;
      expect(token).toMatchObject({ issuer: provider.url, scopes: ['read'], renews: true });
      expect(token.expiresAt).toBeGreaterThan(Date.now());

      const [{ access_token, refresh_token = clientSecret }] = provider.issued;
      const everything = bytesOnDisk(app.home) + JSON.stringify(app.received);
      expect(
        [access_token, refresh_token].flatMap(formsOf).filter((form) => everything.includes(form)),
      ).toEqual([]);
    },
  );
});

it.each([machine, desktop])(
  'renews a $client.flow token once for concurrent calls, and again later',
  async (request) => {
    const { provider, auth, signIn, clock } = await setUp();
    await signIn(request);
    for (const count of [2, 3]) {
      clock.ahead += 600_000;
      const turns = await Promise.all([1, 2, 3, 4].map(() => auth.ask()));
      expect(turns.map(({ phase }) => phase)).toEqual(['done', 'done', 'done', 'done']);
      expect(provider.issued).toHaveLength(count);
    }
  },
);

it('gets a new token after a 401, and leaves sending again to the user', async () => {
  const { provider, agent, auth, signIn, revoked } = await setUp();
  await signIn(machine);
  revoked.add(`Bearer ${provider.issued[0].access_token}`);
  expect((await auth.ask()).problem.hint).toContain('Sent: sso (OpenID Connect).');
  expect(agent.calls()).toHaveLength(1);
  expect((await auth.ask()).phase).toBe('done');
});

it("gives the server's reason for a refusal", async () => {
  const { signIn } = await setUp();
  await expect(signIn({ ...machine, clientSecret: 'wrong' })).rejects.toThrow('invalid_client');
});

it('keeps a client secret from a token endpoint that the card names later', async () => {
  const scheme = ({ url }) => oauth2({ clientCredentials: { tokenUrl: `${url}/token` } });
  const { provider, auth, signIn, clock, security } = await setUp({ scheme });
  await signIn(machine);
  await signIn({ client: machine.client });
  const other = await startServer((_request, response) => sendJson(response, {}));
  security.securitySchemes.sso = scheme(other);
  await auth.call('agents.refresh');

  await expect(signIn({ client: machine.client })).rejects.toThrow(`was given for ${provider.url}`);
  clock.ahead += 600_000;
  expect((await auth.ask()).phase).toBe('done');
  expect(other.requests).toEqual([]);
});

it('does not follow a token endpoint that redirects to another origin', async () => {
  const other = await startServer((_request, response) => sendJson(response, {}));
  const moved = await startServer((_request, response) =>
    response.writeHead(307, { location: other.url }).end(),
  );
  const { signIn } = await setUp({ scheme: () => oauth2({ clientCredentials: { tokenUrl: moved.url } }) });
  await expect(signIn(machine)).rejects.toThrow('redirects with 307');
  expect(other.requests).toEqual([]);
});

it('ignores a callback with another state, and stops listening when it is cancelled', async () => {
  const { app, auth, signIn } = await setUp({ openLink: async () => '' });
  const outcome = signIn({ ...desktop, jobId: 'job' }).catch((error) => error.problem.code);
  const prompt = await vi.waitUntil(async () => (await auth.status()).prompt);
  const query = new URL(prompt.url).searchParams;
  expect(query.get('code_challenge_method')).toBe('S256');
  expect((await fetch(`${query.get('redirect_uri')}?code=a&state=b`)).status).toBe(404);

  await app.call('jobs.cancel', { jobId: 'job' });
  expect(await outcome).toBe('cancelled');
  await expect(fetch(query.get('redirect_uri'))).rejects.toThrow();
});
