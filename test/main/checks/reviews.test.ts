import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { cardFor, closedPort, sendJson, startServer } from '../../support/agents';
import { bytesOnDisk, openApp } from '../../support/app';
import { newSigner } from '../../support/signing';

const card = (overrides = {}) => cardFor('https://agent.example.com/a2a', overrides);
const everyAgent = { query: '', filter: 'all', sort: 'name', descending: false, offset: 0, limit: 100 };
const asFile = (name, json) => ({ name, base64: Buffer.from(JSON.stringify(json)).toString('base64') });

/** An app with one agent, whose served card and key set the test can change. */
async function withAgent(first) {
  const app = openApp();
  const served = { card: first, keySet: undefined };
  const server = await startServer(({ path }, response) => {
    const body = path === '/keys' ? served.keySet : served.card;
    sendJson(response, body ?? {}, body ? 200 : 404);
  });
  const { id: agentId } = await app.add(`${server.url}/.well-known/agent-card.json`);
  const get = () => app.call('agents.get', { agentId });
  const row = async () => (await app.call('fleet.list', everyAgent)).items[0];
  const publish = (next) => {
    served.card = next;
    return app.call('agents.refresh', { agentId });
  };
  return { ...app, agentId, server, served, get, row, publish };
}

describe('a waiver', () => {
  const skill = { id: 'a', name: 'A', description: 'A.', tags: ['a'] };

  test('needs a reason, stays visible, counts for nothing, and covers no other fault', async () => {
    const { call, agentId, get, row, publish } = await withAgent(card({ skills: [skill, skill] }));
    const [{ rule, pointer, message }] = (await get()).findings;
    const waiver = { agentId, rule, finding: { pointer, message } };
    await expect(call('qa.waive', { ...waiver, reason: ' ' })).rejects.toThrow('needs a reason');
    expect((await row()).errors).toBe(1);

    await call('qa.waive', { ...waiver, reason: 'Fixed in 2.0' });
    expect((await get()).findings[0]).toMatchObject({ rule: 'skill-id-unique', waived: 'Fixed in 2.0' });
    expect((await row()).errors).toBe(0);

    const other = { ...skill, id: 'b' };
    await publish(card({ skills: [other, other] }));
    expect((await row()).errors).toBe(1);
  });

  test('can cover a whole rule, and be revoked', async () => {
    const { call, agentId, get, row } = await withAgent(card({ skills: [skill, skill, skill] }));
    await call('qa.waive', { agentId, rule: 'skill-id-unique', reason: 'Known' });
    expect((await row()).errors).toBe(0);
    await call('qa.unwaive', { agentId, waiverId: (await get()).waivers[0].id });
    expect((await row()).errors).toBe(2);
  });
});

test('drift follows the meaning of the card, from the approved version', async () => {
  const { call, agentId, get, row, publish } = await withAgent(card());
  await call('qa.approve', { agentId, cardId: (await get()).cardId });
  await publish(Object.fromEntries(Object.entries(card()).reverse()));
  expect((await get()).drift).toBeUndefined();
  await publish(cardFor('https://elsewhere.example.com/a2a'));
  expect(await row()).toMatchObject({ approved: true, drift: 'security' });

  const { items } = await call('qa.versions', { agentId, offset: 0, limit: 10 });
  expect(items.map(({ number }) => number)).toEqual([3, 2, 1]);
  expect(atob((await call('qa.card', { cardId: items[2].cardId })).base64)).toBe(JSON.stringify(card()));
  await call('qa.approve', { agentId, cardId: items[0].cardId });
  expect((await row()).drift).toBeUndefined();
  await expect(call('qa.approve', { agentId, cardId: 999 })).rejects.toThrow('no such version');
});

describe('a signature', () => {
  test('is held to the kept key in every later version, and the private half is never saved', async () => {
    const { sign, privateJwk } = await newSigner();
    const signed = await sign(card());
    const { call, agentId, get, row, publish, home } = await withAgent(signed);
    await call('qa.verify', { agentId, key: JSON.stringify(privateJwk) });
    expect((await get()).signature).toMatchObject({ outcome: 'verified', provesIdentity: true });
    expect(bytesOnDisk(home)).toContain(privateJwk.x);
    expect(bytesOnDisk(home)).not.toContain(privateJwk.d);

    for (const [next, errors] of [
      [{ ...signed, name: 'Changed' }, 1],
      [await sign(card({ name: 'Changed' })), 0],
      [card(), 1],
    ]) {
      await publish(next);
      expect((await row()).errors).toBe(errors);
    }
  });

  test('is checked against a key set URL, and shown again with no request', async () => {
    const { sign, keySet } = await newSigner();
    const { call, agentId, server, served, home, close } = await withAgent(await sign(card()));
    const verify = () => call('qa.verify', { agentId, key: `${server.url}/keys` });
    await expect(verify()).rejects.toThrow('HTTP 404');
    served.keySet = keySet;
    await verify();
    await close();

    const requests = server.requests.length;
    const again = openApp({ home });
    expect((await again.call('agents.get', { agentId })).signature.outcome).toBe('verified');
    expect(await again.call('qa.report', { format: 'html' })).toContain('the key that you gave');
    expect(server.requests).toHaveLength(requests);
  });

  test('has its key set fetched from another origin only when the user asks', async () => {
    const { sign, keySet } = await newSigner();
    const keys = await startServer((_request, response) => sendJson(response, keySet));
    const { call, agentId, get } = await withAgent(await sign(card(), keys.url));
    await call('fleet.validate');
    expect(keys.requests).toEqual([]);
    await call('qa.verify', { agentId, key: '' });
    await call('fleet.validate');
    expect((await get()).signature).toMatchObject({ outcome: 'verified', provesIdentity: false });
  });
});

describe('the fleet', () => {
  test('imports cards, names what it cannot read, and sorts and filters', async () => {
    const { call } = openApp();
    const files = [
      asFile('a.json', card({ name: 'Alpha' })),
      asFile('b.json', card({ name: 'Beta', version: undefined })),
      asFile('package.json', { name: 'tool', version: '1.0.0' }),
    ];
    expect(await call('fleet.importCards', { files })).toMatchObject({
      succeeded: 2,
      failures: [{ target: 'package.json' }],
    });
    const names = async (view) =>
      (await call('fleet.list', { ...everyAgent, ...view })).items.map(({ name }) => name);
    expect(await names({ sort: 'findings' })).toEqual(['Beta', 'Alpha']);
    expect(await names({ descending: true, limit: 1 })).toEqual(['Beta']);
    expect(await names({ filter: 'errors' })).toEqual(['Beta']);
    expect(await names({ query: 'ALP', filter: 'unapproved' })).toEqual(['Alpha']);
  });

  test('marks a card stale after 24 hours, until it is refreshed', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => void vi.useRealTimers());
    const { call } = await withAgent(card());
    const staleAfter = async (hours) => {
      vi.setSystemTime(Date.now() + hours * 3_600_000);
      return (await call('fleet.list', { ...everyAgent, filter: 'stale' })).total;
    };
    expect([await staleAfter(23), await staleAfter(2)]).toEqual([0, 1]);
    expect(await call('fleet.refresh')).toMatchObject({ succeeded: 1, changed: 0 });
    expect(await staleAfter(0)).toBe(0);
  });

  test('gets past hosts that hang, shows progress, and keeps what it had when cancelled', async () => {
    const { call, events } = openApp();
    const hanging = await Promise.all([1, 2, 3].map(() => startServer(() => {})));
    const live = await startServer((_request, response) => sendJson(response, card()));
    const urls = hanging.flatMap(({ url }) =>
      Array.from({ length: 70 }, (_, index) => `${url}/${index}/card.json`),
    );
    const text = [
      ...urls,
      `${await closedPort()}/card.json?token=very-secret-1`,
      `${live.url}/card.json`,
    ].join('\n');
    const importing = call('fleet.importList', { text, jobId: 'job' });
    await vi.waitUntil(() => events.some(({ done, total }) => done === 2 && total === 212));
    await call('jobs.cancel', { jobId: 'job' });

    const batch = await importing;
    expect(batch).toMatchObject({
      succeeded: 1,
      cancelled: true,
      failures: [{ problem: { code: 'refused' } }],
    });
    expect(JSON.stringify(batch)).not.toContain('very-secret-1');
  });
});

describe('an imported URL that gives no card', () => {
  /** The card is at the origin and advertises /rpc, so it is found further up than the typed path. */
  async function importWhileDown(path = '/rpc') {
    const app = openApp();
    const state = { up: false };
    const server = await startServer((request, response, origin) => {
      const isCard = state.up && request.path === '/.well-known/agent-card.json';
      sendJson(response, isCard ? cardFor(`${origin}/rpc`) : {}, isCard ? 200 : 401);
    });
    const importAgain = () => app.call('fleet.importList', { text: server.url + path });
    await importAgain();
    const rows = async () => (await app.call('fleet.list', everyAgent)).items;
    return { ...app, state, server, importAgain, rows };
  }

  test('keeps one row with its cause, fails the report, and gets its card on a refresh', async () => {
    const { call, state, server, importAgain, rows } = await importWhileDown();
    await importAgain();
    const [row] = await rows();
    expect(await rows()).toMatchObject([{ name: `127.0.0.1:${server.port}/rpc`, reachability: 'failing' }]);
    expect(row.refreshFailure).toContain('needs credentials');
    expect(JSON.parse(await call('qa.report', { format: 'json' }))).toMatchObject({
      passed: false,
      results: [{ error: { code: 'needs-credentials' } }],
    });

    state.up = true;
    expect(await call('fleet.validate')).toMatchObject({ succeeded: 1, changed: 1 });
    expect(await rows()).toMatchObject([{ id: row.id, name: 'Test agent', reachability: 'reachable' }]);
  });

  test('becomes the agent when the same address is discovered later', async () => {
    const { add, state, server, rows } = await importWhileDown();
    const [{ id }] = await rows();
    state.up = true;
    await add(`${server.url}/rpc`);
    expect(await rows()).toMatchObject([{ id, name: 'Test agent' }]);
  });

  test('never becomes a second copy of a saved agent', async () => {
    const { add, call, state, server } = await importWhileDown();
    state.up = true;
    await add(server.url);
    const { failures } = await call('fleet.refresh');
    expect(failures).toMatchObject([{ problem: { message: expect.stringContaining('here already') } }]);
  });

  test('keeps its key out of the workspace, and sends it on a refresh', async () => {
    const { call, home, server, rows } = await importWhileDown('/card.json?token=very-secret-1');
    expect(JSON.stringify(await rows()) + bytesOnDisk(home)).not.toContain('very-secret-1');
    server.requests.length = 0;
    await call('fleet.refresh');
    expect(server.requests[0].path).toBe('/card.json?token=very-secret-1');
  });
});
