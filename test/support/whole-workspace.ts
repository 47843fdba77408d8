import { expect } from 'vitest';
import { toProblem } from '#shared/problem';
import { answerIn, cardFor, events, startAgent } from './agents';
import { startFakeNacos } from './nacos/fake.js';
import { startReplica } from './nacos/services';
import { connectTo } from './nacos/steps';
import { newSigner } from './signing';

export const page = { offset: 0, limit: 100 };
export const answer = 'A marmalade 订单\0\ud800 jar';

async function addReviewedAgent(app) {
  const signer = await newSigner();
  let card;
  const agent = await startAgent(
    ({ json }, reply) => {
      if (json?.method === 'SendStreamingMessage')
        return reply.stream(answerIn(answer.slice(0, 5), answer.slice(5)));
      if (json?.method === 'SendMessage') return reply.result(events.task('submitted'));
      if (json?.method === 'GetTask') return reply.result(events.task('working').task);
      reply.error(-32601, 'No such method');
    },
    { card: () => card },
  );
  card = cardFor(`${agent.url}/rpc`, { name: 'Pantry', description: 'Keeps preserves.' });
  const { id: agentId, cardId } = await app.add(agent.url);
  await app.call('qa.approve', { agentId, cardId });
  card = await signer.sign({ ...card, version: '2.0.0' });
  await app.call('agents.refresh', { agentId });
  await app.call('qa.verify', { agentId, key: JSON.stringify(signer.keySet) });
  await app.call('qa.waive', { agentId, rule: 'card-caching', reason: 'It is local.' });
  await app.call('auth.useForCard', { agentId, forCard: true });
  return { agent, agentId };
}

async function addDelivery(app, agent, agentId) {
  const draft = { parts: [{ kind: 'text', text: 'Tell me later' }] };
  const { id: turnId } = await app.call('chat.send', { agentId, draft, options: {}, follow: 'push' });
  await expect.poll(() => agent.calls().at(-1).json.method).toBe('GetTask');
  const { url, token } = agent.calls().at(-2).json.params.configuration.taskPushNotificationConfig;
  const body = JSON.stringify(events.chunk('Pushed'));
  await fetch(url, { method: 'POST', headers: { authorization: `Bearer ${token}` }, body });
  await app.call('tasks.leave', { turnId });
}

async function addRegistry(app) {
  const nacos = await startFakeNacos();
  const { operator, onboard } = await connectTo(nacos, { app });
  const replica = await startReplica();
  await operator.register('orders', replica, { agent_url: replica.url });
  await onboard();
  await nacos.close();
}

/** Does a little of everything, so that every table gets a row. */
export async function fillWorkspace(app) {
  const { agent, agentId } = await addReviewedAgent(app);
  const { conversationId } = await app.ask(agentId, 'What is in the pantry?');
  await addDelivery(app, agent, agentId);
  await addRegistry(app);
  await app.call('conformance.check', { agentId });
  await app.call('variables.save', { name: 'staging', values: { shelf: 'top' } });
  const scenarioId = await app.call('scenarios.fromConversation', { conversationId, name: 'Stock' });
  await app.call('scenarios.run', { scenarioId });
  await app.call('mocks.create', { name: 'Pantry double', agentId, conversationId });
  const members = ['Look.', 'Look again.'].map((instruction) => ({ agentId, instruction }));
  const team = { name: 'Kitchen', mode: 'chain', members, request: 'Breakfast' };
  const { id: runId } = await app.call('teams.run', { teamId: (await app.call('teams.save', { team })).id });
  await expect.poll(() => app.call('teams.result', { runId })).toMatchObject([{ text: answer }]);
}

/** Asks all that the window can ask with no request to anyone. Gives the answers by call, and the failures. */
export async function readWorkspace(app) {
  const answers = {};
  const problems = [];
  async function read(name, input = {}) {
    try {
      const value = await app.call(name, input);
      answers[name] = [...(answers[name] ?? []), value];
      return value?.items ?? value;
    } catch (error) {
      problems.push({ call: name, ...toProblem(error) });
      return [];
    }
  }

  for (const name of ['app.info', 'auth.needed', 'variables.list', 'portable.export', 'traffic.har'])
    await read(name);
  for (const query of ['marmalade', 'preserves']) await read('workspace.search', { query });
  await read('workspace.searchTraffic', { query: 'malade' });
  await read('qa.report', { format: 'html' });
  await read('fleet.list', { query: '', filter: 'all', sort: 'name', descending: false, ...page });
  await read('tasks.known', { unfinished: false, ...page });
  await read('receiver.deliveries', page);
  for (const { id: agentId } of await read('agents.list', page)) {
    for (const name of ['agents.get', 'auth.status']) await read(name, { agentId });
    await read('qa.versions', { agentId, ...page });
    for (const { id } of await read('chat.conversations', { agentId, ...page }))
      await read('chat.turns', { conversationId: id, limit: 100 });
    for (const { id } of await read('conformance.runs', { agentId }))
      await read('conformance.run', { runId: id });
    for (const { id } of await read('scenarios.list', { agentId }))
      for (const name of ['scenarios.get', 'scenarios.latestRun']) await read(name, { scenarioId: id });
  }
  for (const { id } of await read('traffic.list', page))
    await read('traffic.frames', { exchangeId: id, ...page });
  for (const { id } of await read('registries.list'))
    await read('registries.entries', { registryId: id, ...page });
  for (const { id } of await read('mocks.list')) await read('mocks.get', { mockId: id });
  for (const { id: teamId } of await read('teams.list')) {
    await read('teams.get', { teamId });
    for (const { id } of await read('teams.runs', { teamId, ...page }))
      for (const name of ['teams.getRun', 'teams.result']) await read(name, { runId: id });
  }
  return { answers, problems };
}
