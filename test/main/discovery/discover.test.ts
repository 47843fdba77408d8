import { describe, expect, it } from 'vitest';
import { cardFor, closedPort, sendJson, startServer } from '../../support/agents';
import { openApp } from '../../support/app';

/** Serves each route: a status, a function, raw text or JSON. Anything else gets `otherwise`. */
const site = (routes, otherwise = 404) =>
  startServer((request, response, origin) => {
    const route = routes(origin)[request.path] ?? otherwise;
    if (typeof route === 'function') route(request, response);
    else if (typeof route === 'number') response.writeHead(route).end();
    else if (typeof route === 'string') response.end(route);
    else sendJson(response, route);
  });

const discover = (url, options = {}) => openApp().call('discovery.fromUrl', { url, ...options });
const tried = ({ attempts }) => attempts.map(({ url, status }) => `${status} ${new URL(url).pathname}`);
const placeFindings = ({ candidate }) => candidate.findings.filter(({ rule }) => rule === 'card-discovery');

describe('finding the card', () => {
  it('finds it below a tenant path whose root gives 405, and lists every attempt', async () => {
    const { url } = await site(
      (origin) => ({ '/tenants/t1/.well-known/agent-card.json': cardFor(origin) }),
      405,
    );
    const preview = await discover(`${url}/tenants/t1`);
    expect(tried(preview)).toEqual(['405 /tenants/t1', '200 /tenants/t1/.well-known/agent-card.json']);
    expect(placeFindings(preview)).toEqual([]);
  });

  it('finds agent.json, and warns that newer clients look for agent-card.json', async () => {
    const { url } = await site((origin) => ({ '/.well-known/agent.json': cardFor(origin) }));
    expect(placeFindings(await discover(url))).toMatchObject([
      { level: 'warning', message: expect.stringContaining('agent-card.json') },
    ]);
  });

  it('tries the exact URL first, and reads 401 as needing credentials', async () => {
    const { url } = await site((origin) => ({
      '/agents/7/card/v1': ({ headers }, response) =>
        headers.authorization ? sendJson(response, cardFor(origin)) : response.writeHead(401).end(),
    }));
    const typed = `${url}/agents/7/card/v1`;
    expect((await discover(typed)).problem).toMatchObject({ code: 'needs-credentials' });
    const preview = await discover(typed, { cardHeaders: { Authorization: 'Bearer letmein-123' } });
    expect(tried(preview)).toEqual(['200 /agents/7/card/v1']);
    expect(placeFindings(preview)).toMatchObject([{ level: 'info' }]);
  });

  it('tries all five names below the path and at the origin before it says there is no card', async () => {
    const { url } = await site(() => ({}));
    const preview = await discover(`${url}/a`);
    const names = [
      '.well-known/agent-card',
      '.well-known/agent',
      '.well-known/agent-1.0',
      'agent-card',
      'agent',
    ];
    const paths = ['/a/', '/'].flatMap((base) => names.map((name) => `404 ${base}${name}.json`));
    expect(tried(preview)).toEqual(['404 /a', ...paths]);
    expect(preview.problem.code).toBe('no-card');
  });

  it.each([
    ['a bare host and port', (url) => url.replace('http://', '')],
    ['stray spaces and a fragment', (url) => `  ${url}/#top \n`],
    ['capitals', (url) => url.toUpperCase()],
    ['quotes', (url) => `"${url}"`],
    ['the endpoint that the card advertises', (url) => `${url}/rpc/`],
    ['an older card name than the agent serves', (url) => `${url}/.well-known/agent.json`],
  ])('takes %s', async (_form, type) => {
    const { url } = await site((origin) => ({ '/.well-known/agent-card.json': cardFor(`${origin}/rpc`) }));
    const { candidate, problem } = await discover(type(url));
    expect(problem).toBeUndefined();
    expect(candidate.source.url).toBe(`${url}/.well-known/agent-card.json`);
  });

  it('prefers the card below the path to the one at the origin', async () => {
    const { url } = await site((origin) => ({
      '/.well-known/agent-card.json': cardFor(`${origin}/b`, { name: 'Root' }),
      '/b/agent.json': cardFor(`${origin}/b`, { name: 'Below' }),
    }));
    expect((await discover(`${url}/b`)).candidate.card.name).toBe('Below');
  });

  it('only offers a card from further up that advertises another path', async () => {
    const { url } = await site((origin) => ({ '/.well-known/agent-card.json': cardFor(`${origin}/orders`) }));
    const preview = await discover(`${url}/stock`);
    expect(preview.problem.code).toBe('other-agent');
    expect(preview.candidate.card.name).toBe('Test agent');
  });

  it('is not fooled by a health reply or a catch-all page', async () => {
    const { url } = await site(
      (origin) => ({ '/': { name: 'service', status: 'ok' }, '/agent.json': cardFor(origin) }),
      '<!doctype html><title>App</title>',
    );
    expect((await discover(url)).candidate.card.name).toBe('Test agent');
  });

  it('takes no health reply for a card when there is none', async () => {
    const { url } = await site(() => ({ '/': { name: 'service', version: '2', status: 'ok' } }));
    expect((await discover(url)).problem.code).toBe('no-card');
  });

  it('gives the line and column of a broken card, and does not slip past it', async () => {
    const { url } = await site((origin) => ({
      '/a/.well-known/agent-card.json': '{\n  "name": "A",\n}',
      '/.well-known/agent-card.json': cardFor(`${origin}/a`),
    }));
    const { problem, candidate } = await discover(`${url}/a`);
    expect(problem).toMatchObject({
      code: 'card-unreadable',
      message: expect.stringMatching(/line \d, column \d/),
    });
    expect(candidate).toBeUndefined();
  });

  it('gives up on an origin that refuses the connection', async () => {
    const { attempts, problem } = await discover(`${await closedPort()}/a`);
    expect(attempts).toHaveLength(1);
    expect(problem).toMatchObject({
      code: 'refused',
      message: expect.stringMatching(/^Port \d+ on 127.0.0.1 refused/),
    });
  });

  it('refuses a card past the size limit by name', async () => {
    const { url } = await site(() => ({
      '/.well-known/agent-card.json': `{"name":"${'x'.repeat(6 << 20)}"}`,
    }));
    expect((await discover(url)).problem).toMatchObject({
      code: 'limit',
      message: expect.stringContaining('5 MiB'),
    });
  });

  it.each(['', 'ftp://127.0.0.1/card.json', 'not an address', 'http:/127.0.0.1'])(
    'refuses %j',
    async (typed) => {
      await expect(discover(typed)).rejects.toMatchObject({ problem: { code: 'invalid-input' } });
    },
  );

  it('can be cancelled', async () => {
    const app = openApp();
    const { url } = await site(() => ({ '/': () => app.call('jobs.cancel', { jobId: 'job' }) }));
    await expect(app.call('discovery.fromUrl', { url, jobId: 'job' })).rejects.toMatchObject({
      problem: { code: 'cancelled' },
    });
  });
});
