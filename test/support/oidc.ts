import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { jwtVerify } from 'jose';
import Provider from 'oidc-provider';

export const clientSecret = 'canary+client/secret=5f2a';
const resource = 'https://agent.test';

/** A real OpenID provider with the clients `machine`, `desktop` and `tv`, whose access tokens are JWTs. */
export async function startProvider() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const pair = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const open = { token_endpoint_auth_method: 'none', application_type: 'native' };
  const noRedirect = { redirect_uris: [], response_types: [] };
  const deviceGrant = 'urn:ietf:params:oauth:grant-type:device_code';
  const lifetimes = [
    'AccessToken',
    'ClientCredentials',
    'DeviceCode',
    'Grant',
    'IdToken',
    'Interaction',
    'RefreshToken',
    'Session',
  ];
  const provider = new Provider(url, {
    clients: [
      {
        client_id: 'machine',
        client_secret: clientSecret,
        grant_types: ['client_credentials'],
        ...noRedirect,
      },
      {
        client_id: 'desktop',
        grant_types: ['authorization_code', 'refresh_token'],
        redirect_uris: ['http://127.0.0.1/callback'],
        ...open,
      },
      { client_id: 'tv', grant_types: [deviceGrant, 'refresh_token'], ...open, ...noRedirect },
    ],
    jwks: { keys: [pair.privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['a key for tests'] },
    ttl: Object.fromEntries(lifetimes.map((name) => [name, 600])),
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    issueRefreshToken: () => true,
    features: {
      clientCredentials: { enabled: true },
      deviceFlow: { enabled: true },
      resourceIndicators: {
        defaultResource: () => resource,
        useGrantedResource: () => true,
        getResourceServerInfo: () => ({ scope: 'read write', accessTokenFormat: 'jwt' }),
      },
    },
  });
  /** Each answer of the token endpoint that gave tokens. */
  const issued = [];
  provider.on('grant.success', ({ body, oidc }) => issued.push({ grant: oidc.params.grant_type, ...body }));
  server.on('request', provider.callback());
  return {
    url,
    issued,
    discoveryUrl: `${url}/.well-known/openid-configuration`,
    accepts: (authorization = '') =>
      jwtVerify(authorization.replace('Bearer ', ''), pair.publicKey).then(
        () => true,
        () => false,
      ),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Does what a user would on the provider's pages: follows redirects, and submits each form as "pat". */
export async function approve(start: string) {
  const cookies = new Map();
  let [url, body] = [start, undefined];
  for (;;) {
    const headers = { cookie: [...cookies.values()].join('; ') };
    const response = await fetch(url, { method: body ? 'POST' : 'GET', body, headers, redirect: 'manual' });
    for (const line of response.headers.getSetCookie()) cookies.set(line.split('=')[0], line.split(';')[0]);
    const page = await response.text();
    const next = response.headers.get('location') ?? /<form[^>]* action="([^"]+)"/.exec(page)?.[1];
    if (!next) return page;
    const hidden = [...page.matchAll(/type="hidden" name="([^"]+)" value="([^"]*)"/g)];
    const fields = Object.fromEntries(hidden.map(([, name, value]) => [name, value]));
    body = response.headers.has('location')
      ? undefined
      : new URLSearchParams({ ...fields, login: 'pat', password: 'any' });
    url = new URL(next, url).href;
  }
}
