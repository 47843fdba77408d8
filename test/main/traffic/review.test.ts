import { expect, test, vi } from 'vitest';
import { answerIn, cardFor, events, startAgent } from '../../support/agents';
import { openApp } from '../../support/app';
import { createPki } from '../../support/pki';

const list = async (app, filter = {}) =>
  (await app.call('traffic.list', { ...filter, offset: 0, limit: 100 })).items;
const judged = (app, exchangeId) =>
  vi.waitUntil(async () => {
    const exchange = await app.call('traffic.get', { exchangeId });
    return exchange.judged && exchange;
  });

test('an exchange has the findings of its message, also after a restart with the agent gone', async () => {
  const app = openApp();
  const agent = await startAgent((_request, reply) =>
    reply.stream([
      events.status('working'),
      events.chunk('a', { append: true }),
      events.status('completed', 'Done'),
    ]),
  );
  const turn = await app.ask((await app.add(agent.url)).id, 'Hi', { contextId: 'mine' });
  expect(turn.findings.map(({ rule }) => rule)).toEqual(['ids-stable', 'stream-first', 'artifact-chunks']);
  await agent.close();
  await app.close();
  expect((await judged(openApp({ home: app.home }), turn.exchangeIds[0])).findings).toEqual(turn.findings);
});

test('findings show while the stream is open, and one that stays open after its end is reported', async () => {
  const app = openApp();
  const replies = [];
  const agent = await startAgent((_request, reply) => {
    replies.push(reply);
    reply.emit(events.status('working'));
  });
  const { id } = await app.send((await app.add(agent.url)).id, 'Hi');
  await vi.waitFor(async () =>
    expect(await list(app, { status: 'open' })).toMatchObject([
      { judged: false, findings: [{ rule: 'stream-first' }] },
    ]),
  );
  replies[0].emit(events.status('completed'));
  const turn = await app.turnWhen(id);
  expect(turn.findings.at(-1)).toMatchObject({ rule: 'stream-closes', frame: 1 });
  expect((await judged(app, turn.exchangeIds[0])).findings).toEqual(turn.findings);
});

test('a long stream is judged in slices, to its last frame', async () => {
  const app = openApp();
  const chunks = answerIn(...Array.from({ length: 30_000 }, () => 'word '));
  const agent = await startAgent((_request, reply) => reply.stream([...chunks, events.chunk('late')]));
  const turn = await app.ask((await app.add(agent.url)).id, 'Hi');
  expect((await judged(app, turn.exchangeIds[0])).findings).toMatchObject([
    { rule: 'stream-order', frame: 30_002 },
  ]);
});

test("a local card's findings are info, on the agent and on the exchange", async () => {
  const app = openApp();
  const { url } = await startAgent(() => {}, { tls: createPki().server });
  const { id } = await app.add(url, { skipTlsVerification: true });
  const { findings, cardExchangeId } = await app.call('agents.get', { agentId: id });
  const expected = ['tls-certificate', 'tls-modern', 'card-cache'].map((rule) => ({ rule, level: 'info' }));
  expect(findings.filter(({ exchangeId }) => exchangeId === cardExchangeId)).toMatchObject(expected);
  expect((await judged(app, cardExchangeId)).findings).toMatchObject(expected);
});

test('the whole workspace is filtered and searched', async () => {
  const app = openApp();
  const sound = await startAgent((_request, reply) => reply.stream(answerIn('a ', 'needle')));
  const broken = await startAgent((_request, reply) => reply.error(-32001, 'No needle.'), {
    card: (url) => cardFor(`${url}/rpc`, { name: 'Broken', capabilities: {} }),
  });
  const abrupt = await startAgent(
    (_request, reply) => {
      reply.emit(events.task('completed'));
      reply.response.socket.end();
    },
    { card: (url) => cardFor(`${url}/rpc`, { name: 'Abrupt' }) },
  );
  const ids = [];
  let agentId;
  for (const { url } of [sound, broken, abrupt]) {
    agentId = (await app.add(url)).id;
    ids.push((await app.ask(agentId, 'Hi')).exchangeIds[0]);
  }
  for (const id of ids) await judged(app, id);
  const calls = async (filter) => (await list(app, { binding: 'jsonrpc', ...filter })).map(({ id }) => id);
  expect(await calls({})).toEqual(ids.toReversed());
  expect(await calls({ status: 'ok' })).toEqual([ids[0]]);
  for (const filter of [{ status: 'error' }, { method: 'SendMessage' }, { hasFindings: true }])
    expect(await calls(filter)).toEqual([ids[1]]);
  for (const filter of [{ status: 'failed' }, { agentId }]) expect(await calls(filter)).toEqual([ids[2]]);
  expect(await calls({ binding: 'grpc' })).toEqual([]);
  expect((await app.call('traffic.search', { query: 'NEEDLE', status: 'ok' })).hits).toMatchObject([
    { exchangeId: ids[0], frame: 2 },
  ]);
});

test('the frames are divided at their gaps', async () => {
  const app = openApp();
  const [first, ...rest] = answerIn('a', 'b');
  const agent = await startAgent(async (_request, reply) => {
    reply.emit(first);
    await vi.waitUntil(async () => (await list(app, { status: 'open' }))[0]?.frameCount === 1);
    setTimeout(() => reply.stream(rest), 20);
  });
  const turn = await app.ask((await app.add(agent.url)).id, 'Hi');
  expect(await app.call('traffic.bursts', { exchangeId: turn.exchangeIds[0] })).toMatchObject([
    { firstFrame: 0, lastFrame: 0 },
    { firstFrame: 1, lastFrame: 3 },
  ]);
});

test('a push delivery is judged by its body, with a pointer into the request', async () => {
  const app = openApp();
  const agent = await startAgent((_request, reply) => reply.result(events.task('working')), {
    card: (url) => cardFor(`${url}/rpc`, { capabilities: { pushNotifications: true } }),
  });
  const { id: agentId } = await app.add(agent.url);
  const turn = await app.call('chat.send', {
    agentId,
    follow: 'push',
    options: {},
    draft: { parts: [{ kind: 'text', text: 'Hi' }] },
  });
  await app.turnWhen(turn.id, ({ reply }) => reply.taskId);
  const { url, token } = agent.calls()[0].json.params.configuration.taskPushNotificationConfig;
  const headers = { 'content-type': 'application/a2a+json', 'x-a2a-notification-token': token };
  for (const taskId of ['task-1', 'other']) {
    const body = JSON.stringify({ statusUpdate: { ...events.status('completed').statusUpdate, taskId } });
    await fetch(url, { method: 'POST', headers, body });
  }
  const [faulty, sound] = (await list(app)).filter(({ purpose }) => purpose.delivery);
  expect((await judged(app, sound.id)).findings).toEqual([]);
  expect((await judged(app, faulty.id)).findings).toMatchObject([
    { rule: 'push-payload', pointer: '/statusUpdate/taskId' },
  ]);
});

test.each([
  ['a finished task starts again', 'completed', { taskId: 'task-1' }, {}, 'terminal-final'],
  ['a new task has the id of the last', 'completed', {}, {}, 'ids-stable'],
  [
    'a task moves to another context',
    'input-required',
    { contextId: '' },
    { contextId: 'other' },
    'ids-stable',
  ],
  ['a waiting task goes on', 'input-required', {}, {}, undefined],
  ['a new task has a new id', 'completed', {}, { id: 'task-2' }, undefined],
])(
  'the message and its frame are judged by the turn before, when %s',
  async (_name, first, draft, fields, rule) => {
    const app = openApp();
    const answers = [
      [events.task(first)],
      [events.task('working', fields), events.task('completed', fields)],
    ];
    const agent = await startAgent((_request, reply) => reply.stream(answers.shift()));
    const { id: agentId } = await app.add(agent.url);
    const { conversationId } = await app.ask(agentId, 'Hi');
    const turn = await app.ask(agentId, 'More', { conversationId, ...draft });
    expect(turn.findings.map((each) => each.rule)).toEqual(rule ? [rule] : []);
    expect((await judged(app, turn.exchangeIds[0])).findings).toEqual(turn.findings);
  },
);

test('a rejoined turn keeps the findings of its stream, and the snapshot is held to what that said', async () => {
  const app = openApp();
  const agent = await startAgent(({ json }, reply) =>
    json.method === 'GetTask'
      ? reply.result(events.task('completed', { contextId: 'other' }).task)
      : reply.stream([events.task('working')]),
  );
  const turn = await app.ask((await app.add(agent.url)).id, 'Hi');
  const [stream, snapshot] = turn.exchangeIds;
  expect(turn.findings).toMatchObject([
    { rule: 'stream-cut-short', exchangeId: stream },
    { rule: 'ids-stable', exchangeId: snapshot },
  ]);
  expect((await judged(app, snapshot)).findings).toEqual(turn.findings.slice(1));
});
