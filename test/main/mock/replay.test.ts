import { once } from 'node:events';
import { AgentCard, Message, SendMessageRequest, StreamResponse, Task } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';
import { expect, test, vi } from 'vitest';
import { startDemoAgent } from '#main/mock/demo';
import { answerIn, cardFor, events, startAgent } from '../../support/agents';
import { openApp } from '../../support/app';
import { closeWithTest, startMock } from '../../support/mocks';

/** Talks to an agent in one conversation, and starts a replay of that. */
async function replayOf(url, texts, { options = {}, before = async (_app) => {}, ...settings } = {}) {
  const app = openApp();
  const { id: agentId } = await app.add(url);
  let conversationId: number | undefined;
  for (const text of texts) ({ conversationId } = await app.ask(agentId, text, { conversationId, options }));
  await before(app);
  return startMock({ app, source: { agentId, conversationId }, atOnce: true, ...settings });
}

/** An agent on the SDK's own server, with none of our code in it. */
async function startSdkAgent() {
  const app = express();
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const card = cardFor(`${url}/rpc`);
  const execute = async ({ taskId, contextId, userMessage }, bus) => {
    const publish = (json) => {
      const { $case, value } = StreamResponse.fromJSON(json).payload;
      bus.publish({ kind: $case, data: value });
    };
    const ids = { taskId, contextId };
    const said = (text) => ({
      messageId: crypto.randomUUID(),
      role: 'ROLE_AGENT',
      contextId,
      parts: [{ text }],
    });
    if (userMessage.parts[0].content.value === 'Hi') return publish({ message: said('Hello yourself') });
    const chunk = (parts, flags) =>
      publish({ artifactUpdate: { ...ids, artifact: { artifactId: 'a', name: 'Stock', parts }, ...flags } });
    publish({ task: { id: taskId, contextId, status: { state: 'TASK_STATE_SUBMITTED' } } });
    publish({
      statusUpdate: {
        ...ids,
        status: { state: 'TASK_STATE_WORKING', message: { ...said('Counting'), taskId } },
      },
    });
    chunk([{ text: 'Twelve ' }]);
    chunk([{ text: 'left.' }, { data: { left: 12 } }, { raw: 'AAEC', filename: 'a.bin' }], {
      append: true,
      lastChunk: true,
    });
    publish({ statusUpdate: { ...ids, status: { state: 'TASK_STATE_COMPLETED' } } });
  };
  const requestHandler = new DefaultRequestHandler(AgentCard.fromJSON(card), new InMemoryTaskStore(), {
    execute,
  });
  app.get('/.well-known/agent-card.json', (_request, response) => response.json(card));
  app.use('/rpc', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
  return closeWithTest({ url, close: () => server.close().closeAllConnections() });
}

/** All that the official client is told, but for the ids, the times and the history. */
async function heardBySdk(url, texts, streams) {
  const client = await new ClientFactory().createFromUrl(url);
  const heard = [];
  let taskId: string | undefined;
  for (const text of texts) {
    const message = { messageId: crypto.randomUUID(), role: 'ROLE_USER', taskId, parts: [{ text }] };
    const request = SendMessageRequest.fromJSON({ message });
    if (streams) {
      for await (const event of client.sendMessageStream(request)) heard.push(StreamResponse.toJSON(event));
    } else {
      const result = await client.sendMessage(request);
      heard.push('messageId' in result ? Message.toJSON(result) : Task.toJSON(result));
    }
    const last = heard.at(-1).statusUpdate ?? heard.at(-1);
    taskId = last.status?.state === 'TASK_STATE_INPUT_REQUIRED' ? (last.taskId ?? last.id) : undefined;
  }
  const varies = /^(id|taskId|contextId|messageId|artifactId|timestamp|history)$/;
  return JSON.parse(JSON.stringify(heard, (key, value) => (varies.test(key) ? undefined : value)));
}

const originals = [
  { name: "the SDK's own server", start: startSdkAgent, texts: ['Stock?', 'Hi'] },
  {
    name: 'the demo agent',
    start: async () => closeWithTest(await startDemoAgent()),
    texts: ['Report', 'Book a table', '4', 'Fail', 'Hello there'],
  },
];

test.each(originals)(
  "the official SDK's client hears the same from a replay as from $name",
  async ({ start, texts }) => {
    const original = await start();
    const [streamed, whole] = [
      await heardBySdk(original.url, texts, true),
      await heardBySdk(original.url, texts, false),
    ];
    const ofStream = await replayOf(original.url, texts);
    const ofWhole = await replayOf(original.url, texts, { options: { stream: false } });
    await original.close();
    expect(streamed.length).toBeGreaterThan(whole.length);
    expect(await heardBySdk(ofStream.url, texts, true)).toEqual(streamed);
    expect(await heardBySdk(ofStream.url, texts, false)).toEqual(whole);
    expect(await heardBySdk(ofWhole.url, texts, false)).toEqual(whole);
  },
);

const echoing = () =>
  startAgent(({ json }, reply) => reply.stream(answerIn('About ', json.params.message.parts[0].text)));

test('a message gets the answer to the same text, or else the next in order', async () => {
  const mock = await replayOf((await echoing()).url, ['one', 'two', 'three']);
  const { text, conversationId } = await mock.ask(' TWO ');
  const next = async () => (await mock.ask('other', { conversationId })).text;
  expect([text, await next(), await next()]).toEqual(['About two', 'About three', 'About one']);
});

test('a conversation whose traffic was pruned still replays', async () => {
  const before = async (app) =>
    expect((await app.call('workspace.prune', { olderThanDays: 0 })).exchanges).toBeGreaterThan(0);
  const mock = await replayOf((await echoing()).url, ['one'], { before });
  expect((await mock.ask('one')).text).toBe('About one');
});

test('the pauses are kept, unless it is told to answer at once', async () => {
  const app = openApp();
  let finish = () => {};
  const agent = await startAgent((_request, reply) => {
    reply.emit(events.task('working'));
    finish = () => reply.stream([events.chunk('Late', { lastChunk: true }), events.status('completed')]);
  });
  const { id: agentId } = await app.add(agent.url);
  const { id, conversationId } = await app.send(agentId, 'Hello');
  await app.turnWhen(id, ({ reply }) => reply.state);
  const anHourOn = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 3_600_000);
  finish();
  await app.turnWhen(id).finally(() => anHourOn.mockRestore());

  const mock = await startMock({ app, source: { agentId, conversationId }, atOnce: false });
  const slow = await mock.app.send(mock.agentId, 'Hello');
  await vi.waitUntil(async () => (await mock.app.call('chat.turn', { turnId: slow.id })).reply.state);
  await mock.configure({ atOnce: true });
  expect((await mock.ask('Hello')).text).toBe('Late');
  expect((await mock.app.call('chat.turn', { turnId: slow.id })).phase).toBe('running');
});

test("a broken agent's answer is replayed as a correct stream", async () => {
  const chunk = (text, lastChunk) => ({
    artifactUpdate: { artifact: { parts: [{ text }] }, append: true, lastChunk },
  });
  const agent = await startAgent((_request, reply) =>
    reply.stream([
      events.status('working'),
      chunk('One '),
      chunk('two'),
      chunk('One two', true),
      events.status('completed'),
    ]),
  );
  const turn = await (await replayOf(agent.url, ['Hello'])).ask('Hello');
  expect([turn.text, turn.findings]).toEqual(['One two', []]);
});

test("30,000 chunks, which the SDK's handler would take many minutes over, replay whole", async () => {
  const words = Array.from({ length: 30_000 }, (_word, index) => `${index} `);
  const agent = await startAgent((_request, reply) => reply.stream(answerIn(...words)));
  expect((await (await replayOf(agent.url, ['Go'])).ask('Go')).text).toBe(words.join(''));
});
