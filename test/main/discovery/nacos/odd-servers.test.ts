/** Servers that differ from the fake: behind a proxy, cut down, or answering oddly. */
import { expect, test } from 'vitest';
import { sendJson, startServer } from '../../../support/agents';
import { openApp } from '../../../support/app';
import { runCli } from '../../../support/cli';
import { startReplica } from '../../../support/nacos/services';

const login = { username: 'ann', password: 'made-up-password' };

/** Only the v1 client calls, with no state route, and two names a page whatever is asked for. */
async function startV1Only({ base = '/nacos', denial = undefined } = {}) {
  const replica = await startReplica();
  const names = ['a', 'b', 'c', 'd', 'e'];
  const state = { token: 'first-token', listing: undefined };
  const server = await startServer((request, response, origin) => {
    const { pathname, searchParams } = new URL(response.req.url, origin);
    if (pathname === `${base}/v1/auth/login`) {
      const isRight = new URLSearchParams(String(request.body)).get('password') === login.password;
      return isRight ? sendJson(response, { accessToken: state.token, tokenTtl: 600 }) : denial(response);
    }
    const isRoute = ['service', 'instance'].some((kind) => pathname === `${base}/v1/ns/${kind}/list`);
    if (!isRoute) return response.writeHead(404).end('no such route');
    if (denial && request.headers.authorization !== `Bearer ${state.token}`) return denial(response);
    if (pathname.includes('/instance/'))
      return sendJson(response, { hosts: [{ ip: '127.0.0.1', port: replica.port, metadata: { url: '/' } }] });
    if (state.listing) return response.end(state.listing);
    const start = (Number(searchParams.get('pageNo')) - 1) * 2;
    sendJson(response, { count: names.length, doms: names.slice(start, start + 2) });
  });
  return { ...server, state };
}

async function connect(draft) {
  const app = openApp();
  const { id: registryId } = await app.call('registries.save', { draft });
  return {
    check: (more = {}) => app.call('registries.test', { draft: { ...draft, ...more } }),
    scan: async () => (await app.call('registries.scan', { registryId })).keys,
    kept: () => app.call('registries.keys', { registryId }),
  };
}

test('a server with no state route and short pages is scanned, and says which groups were left out', async () => {
  const { url } = await startV1Only({ base: '/registry' });
  const { code, json } = await runCli(['nacos', 'scan', `${url}/registry`, '--json']);
  expect([code, json.agents.length, json.group]).toEqual([0, 5, 'DEFAULT_GROUP']);
  expect(json.warnings).toMatchObject([{ message: expect.stringContaining('outside DEFAULT_GROUP') }]);
});

test.each([
  ['403', (response) => response.writeHead(403).end('user not found!')],
  ['200', (response) => sendJson(response, { code: 10_001, message: 'access denied' })],
])('a refusal under HTTP %s is one, and a forgotten token is replaced', async (_status, denial) => {
  const { url, state } = await startV1Only({ denial });
  const { check, scan } = await connect({ addresses: url, ...login });
  expect(await check()).toMatchObject({ outcome: 'ok', version: '2.x' });
  expect((await check({ username: '', password: '' })).outcome).toBe('login-needed');
  expect((await check({ password: 'not-the-password' })).outcome).toBe('wrong-password');
  expect(await scan()).toHaveLength(5);
  state.token = 'second-token';
  expect(await scan()).toHaveLength(5);
});

test.each(['caused: the database is down;', '<html>Sign in</html>', '{"error": "busy"}'])(
  'a list that comes as %s under HTTP 200 fails the scan, and drops no agent',
  async (listing) => {
    const { url, state } = await startV1Only();
    const { scan, kept } = await connect({ addresses: url });
    await scan();
    state.listing = listing;
    await expect(scan()).rejects.toMatchObject({ problem: { code: 'registry' } });
    expect(await kept()).toHaveLength(5);
  },
);

test.each([
  ['refuses everything', (response) => response.writeHead(403).end('Forbidden')],
  ['answers everything', (response) => sendJson(response, { version: '3.1.0', data: {} })],
  ['has nothing', (response) => response.writeHead(404).end('<h1>404 Not Found</h1>')],
])('a server that %s is not Nacos, and is sent no password', async (_what, answer) => {
  const { url, requests } = await startServer((_request, response) => answer(response));
  expect((await (await connect({ addresses: url, ...login })).check()).outcome).toBe('not-nacos');
  expect(requests.filter(({ method }) => method !== 'GET')).toEqual([]);
});
