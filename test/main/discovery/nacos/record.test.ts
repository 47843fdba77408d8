import { expect, test, vi } from 'vitest';
import { legacyCardFor, sendJson, startServer } from '../../../support/agents';
import { startReplica } from '../../../support/nacos/services';
import { connected, withReplicas } from './setup';

const trafficOf = async (app, filter = {}) =>
  (await app.call('traffic.list', { ...filter, offset: 0, limit: 1000 })).items;

/** It serves its card, and holds every other request until `release`. */
async function startStalling() {
  const held = [];
  let isOpen = false;
  const server = await startServer(async ({ path }, response, origin) => {
    if (path.endsWith('.json')) return sendJson(response, legacyCardFor(`${origin}/rpc`));
    if (!isOpen) await new Promise((resolve) => held.push(resolve));
    sendJson(response, {}, 404);
  });
  const release = () => {
    isOpen = true;
    for (const resolve of held) resolve();
  };
  return { ...server, release, stalled: () => vi.waitUntil(() => held.length > 0) };
}

test('every exchange of a scan is recorded whole, a large one too, under an id of its own', async () => {
  const { app, operator, scan } = await connected();
  const small = await startReplica();
  const large = await startReplica({ card: { description: 'Long. '.repeat(100_000) } });
  for (let index = 0; index < 40; index++)
    await operator.register(`small-${index}`, small, { agent_url: small.url });
  await operator.register('large', large, { agent_url: large.url });
  await scan();
  await app.add(small.url);

  const traffic = await trafficOf(app);
  for (const { url, requests, card } of [small, large]) {
    const own = traffic.filter(({ request }) => request.url.startsWith(`${url}/`));
    expect(own).toHaveLength(requests.length);
    expect(own.filter(({ open, response }) => open || !response)).toEqual([]);
    const fetch = own.findLast(({ request }) => request.url.endsWith('/agent-card.json'));
    expect(fetch.responseBytes).toBe(JSON.stringify(card).length);
  }
  expect(traffic[0].purpose.agentId).toBeDefined();
});

test('a result is stored with its exchanges while the scan goes on, and cancelling keeps the rest', async () => {
  const { app, operator, registryId, entries } = await connected();
  const [quick, slow] = [await startReplica(), await startStalling()];
  await operator.register('quick', quick, { agent_url: quick.url });
  await operator.register('slow', slow, { agent_url: slow.url });
  const scanning = app.call('registries.scan', { registryId, jobId: 'scan' }).catch((error) => error);
  const at = async ({ url }) =>
    (await trafficOf(app)).filter(({ request }) => request.url.startsWith(`${url}/`));

  await slow.stalled();
  await vi.waitUntil(async () => (await entries()).length === 1);
  expect(await at(quick)).toHaveLength(quick.requests.length);

  await app.call('jobs.cancel', { jobId: 'scan' });
  await scanning;
  expect((await at(slow))[0]).toMatchObject({ open: false, problem: { code: 'cancelled' } });
});

test('removing an agent in the middle of a scan does not fail it', async () => {
  const { app, operator, scan, agentId } = await withReplicas();
  const slow = await startStalling();
  await operator.register('orders', slow, { agent_url: slow.url });
  const scanning = scan();
  await slow.stalled();
  await app.call('agents.remove', { agentId });
  slow.release();
  expect(await scanning).toMatchObject([{ cardFrom: 'live' }]);
  expect(await trafficOf(app, { agentId })).toEqual([]);
});
