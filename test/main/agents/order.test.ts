import { expect, it, vi } from 'vitest';
import { sortedByName } from '#main/workspace/sort-name';
import { answerIn, cardFor, startAgent } from '../../support/agents';
import { openApp } from '../../support/app';

const page = { offset: 0, limit: 100 };

it('lists agents as people sort them, in every list and after a change of name', async () => {
  const app = openApp();
  const ids = {};
  for (const [index, name] of [
    'Agent 10',
    'Zed',
    'agent 2',
    'Émile',
    'Agent 009',
    '门店 10',
    '门店 ９',
  ].entries()) {
    const text = JSON.stringify(cardFor(`http://127.0.0.1/${index}`, { name }));
    const { candidate } = await app.call('discovery.fromText', { text });
    ids[name] = (await app.call('agents.add', { token: candidate.token })).id;
  }
  const namesOf = async (call, input = {}) =>
    (await app.call(call, { ...page, ...input })).items.map(({ name }) => name);
  const inOrder = ['agent 2', 'Agent 009', 'Agent 10', 'Émile', 'Zed', '门店 ９', '门店 10'];
  expect(await namesOf('agents.list')).toEqual(inOrder);
  const named = Object.keys(ids).map((name) => ({ name }));
  expect(sortedByName(named).map(({ name }) => name)).toEqual(inOrder);
  expect(await namesOf('conformance.overview')).toEqual(inOrder);
  expect(await namesOf('fleet.list', { query: '', filter: 'all', sort: 'name', descending: false })).toEqual(
    inOrder,
  );

  const agentId = ids.Zed;
  await app.call('agents.rename', { agentId, name: 'Agent 3' });
  expect(await app.call('agents.position', { agentId })).toBe(1);
  await app.call('agents.rename', { agentId, name: '' });
  expect(await app.call('agents.position', { agentId })).toBe(4);
});

it('keeps when an agent was last reached, though its card is older', async () => {
  const agent = await startAgent((_request, reply) => reply.stream(answerIn('ok')));
  const app = openApp();
  const { id: agentId, refreshedAt } = await app.add(agent.url);
  const later = refreshedAt + 3_600_000;
  vi.setSystemTime(later);
  await app.ask(agentId, 'Hello').finally(vi.useRealTimers);
  expect(await app.call('agents.get', { agentId })).toMatchObject({ refreshedAt, contactedAt: later });
});

it('finds the agent of that name before those that only mention its words', async () => {
  const app = openApp();
  for (const name of ['Shop 2', 'Shop 49']) {
    const skills = [{ id: 'aisle', name: 'Aisle 49', description: 'An aisle.', tags: ['49'] }];
    const text = JSON.stringify(cardFor(`http://127.0.0.1/${name.at(-1)}`, { name, skills }));
    await app.call('agents.add', { token: (await app.call('discovery.fromText', { text })).candidate.token });
  }
  const { items } = await app.call('agents.list', { query: 'shop  49', ...page });
  expect(items).toMatchObject([{ name: 'Shop 49' }, { name: 'Shop 2' }]);
});
