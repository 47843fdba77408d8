import { describe, expect, it } from 'vitest';
import { answerIn, cardFor, closedPort, events, legacyCardFor, startAgent } from '../../support/agents';
import { bytesOnDisk, openApp } from '../../support/app';

async function setUp(script, options?) {
  const app = openApp();
  const agent = await startAgent(script, options);
  const saved = await app.add(agent.url);
  const params = () => agent.calls().map(({ json }) => json.params);
  return { app, agent, saved, id: saved.id, params };
}

describe('tasks', () => {
  it('continues one that asks for input, and after its end sends the context alone', async () => {
    const { app, id, params } = await setUp(({ json }, reply) =>
      reply.stream(
        json.params.message.taskId
          ? answerIn('Booked')
          : [events.task('input-required', { message: 'When?' })],
      ),
    );
    const { text, conversationId } = await app.ask(id, 'Book');
    expect(text).toBe('When?');
    expect((await app.ask(id, 'Tonight', { conversationId })).text).toBe('Booked');
    await app.ask(id, 'Another', { conversationId });
    expect(params().map(({ message }) => [message.taskId, message.contextId])).toEqual([
      [undefined, undefined],
      ['task-1', 'context-1'],
      [undefined, 'context-1'],
    ]);
  });

  it('does not show the earlier question and artifacts again when a task goes on', async () => {
    const artifacts = [{ artifactId: 'draft', parts: [{ text: 'Draft' }] }];
    const waiting = events.task('input-required', { message: 'Good?', artifacts });
    const { app, id } = await setUp(({ json }, reply) =>
      reply.stream(json.params.message.taskId ? [waiting, ...answerIn('Final')] : [waiting]),
    );
    const first = await app.ask(id, 'Write');
    const second = await app.ask(id, 'Yes', { conversationId: first.conversationId });
    expect([first.text, second.text, second.reply.progress]).toEqual(['Draft\n\nGood?', 'Final', []]);
  });

  it.each([
    ['in status.message', [events.status('working', 'Thinking'), events.status('completed', 'Answer')]],
    ['in a direct message', [events.message('Answer')]],
    ['in the history alone', [events.task('completed', { history: [events.message('Answer').message] })]],
    ['in artifacts, with a closing remark', [events.chunk('Answer'), events.status('completed', 'Done')]],
    [
      'in chunks that a last snapshot repeats',
      [
        ...answerIn('Ans', 'wer'),
        events.task('completed', { artifacts: [events.chunk('Answer').artifactUpdate.artifact] }),
      ],
    ],
  ])('finds the answer %s', async (_place, results) => {
    const { app, id } = await setUp((_request, reply) => reply.stream(results));
    expect(await app.ask(id, 'hi')).toMatchObject({
      text: 'Answer',
      phase: 'done',
      reply: { state: 'completed' },
    });
  });

  it('polls a task that comes back still running, and never sends twice', async () => {
    const { app, id, agent } = await setUp(({ json }, reply) =>
      reply.result(
        json.method === 'GetTask'
          ? events.task('completed', { message: 'Late' }).task
          : events.task('working'),
      ),
    );
    expect((await app.ask(id, 'hi', { options: { stream: false } })).text).toBe('Late');
    expect(agent.calls().map(({ json }) => json.method)).toEqual(['SendMessage', 'GetTask']);
  });

  it('cancels the task on Stop, while another stream goes on', async () => {
    const { app, id, params } = await setUp(({ json }, reply) =>
      json.method === 'CancelTask'
        ? reply.result(events.task('canceled').task)
        : reply.emit(events.task('working'), events.chunk('So far')),
    );
    const turns = [await app.send(id, 'one'), await app.send(id, 'two')];
    for (const turn of turns) await app.turnWhen(turn.id, ({ reply }) => reply.outputs.length > 0);
    await app.call('chat.stop', { turnId: turns[0].id });
    expect(await app.turnWhen(turns[0].id)).toMatchObject({
      text: 'So far',
      phase: 'done',
      reply: { state: 'canceled' },
    });
    expect(params().at(-1)).toEqual({ id: 'task-1' });
    expect(await app.call('app.activity')).toEqual({ running: 1 });
  });

  it('says so when the agent does not confirm a cancellation', async () => {
    const { app, id } = await setUp(({ json }, reply) =>
      json.method === 'CancelTask' ? reply.error(-32002, 'Too late') : reply.emit(events.task('working')),
    );
    const turn = await app.send(id, 'hi');
    await app.turnWhen(turn.id, ({ reply }) => reply.taskId);
    await app.call('chat.stop', { turnId: turn.id });
    expect(await app.turnWhen(turn.id)).toMatchObject({
      phase: 'stopped',
      problem: { message: expect.stringContaining('Too late') },
    });
  });

  it('gives up after the silence that the agent is allowed, with the outcome unknown', async () => {
    const { app, id } = await setUp(() => {});
    await app.call('agents.configure', { agentId: id, settings: { silenceTimeoutSeconds: 2 } });
    expect(await app.ask(id, 'hi')).toMatchObject({ phase: 'unknown', problem: { code: 'timeout' } });
  });
});

describe('versions and bindings', () => {
  it('sends every option on 1.0, with the tenant of the interface, and keeps push tokens off the disk', async () => {
    const card = (url) =>
      cardFor(url, {
        supportedInterfaces: [
          { url: `${url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0', tenant: 't1' },
        ],
      });
    const { app, id, agent } = await setUp((_request, reply) => reply.result(events.task('submitted')), {
      card,
    });
    const pushConfig = { url: 'http://127.0.0.1/hook', token: 'push-token-12345' };
    const options = {
      returnImmediately: true,
      historyLength: 0,
      acceptedOutputModes: ['text/plain'],
      metadata: { b: 2 },
      pushConfig,
    };
    await app.ask(id, 'hi', {
      options,
      metadata: { a: 1 },
      extensions: ['urn:x', 'urn:y'],
      referenceTaskIds: ['old'],
    });

    expect(agent.calls()).toHaveLength(1);
    const [{ headers, json }] = agent.calls();
    expect(headers).toMatchObject({ 'a2a-version': '1.0', 'a2a-extensions': 'urn:x,urn:y' });
    expect(json.params).toEqual({
      tenant: 't1',
      message: {
        messageId: expect.any(String),
        role: 'ROLE_USER',
        parts: [{ text: 'hi' }],
        metadata: { a: 1 },
        extensions: ['urn:x', 'urn:y'],
        referenceTaskIds: ['old'],
      },
      configuration: {
        returnImmediately: true,
        historyLength: 0,
        acceptedOutputModes: ['text/plain'],
        taskPushNotificationConfig: pushConfig,
      },
      metadata: { b: 2 },
    });
    expect(bytesOnDisk(app.home)).not.toContain(pushConfig.token);
  });

  it('speaks 0.2, and states that it waits', async () => {
    const card = (url) => legacyCardFor(`${url}/rpc`, { protocolVersion: '0.2.6', capabilities: {} });
    const result = { kind: 'message', role: 'agent', messageId: 'm', parts: [{ kind: 'text', text: 'Old' }] };
    const { app, id, agent } = await setUp((_request, reply) => reply.result(result), { card });
    expect(await app.ask(id, 'hi')).toMatchObject({ text: 'Old', endpoint: { version: '0.2' } });
    expect(agent.calls()[0].json).toMatchObject({
      method: 'message/send',
      params: {
        message: { kind: 'message', parts: [{ kind: 'text', text: 'hi' }] },
        configuration: { blocking: true },
      },
    });
  });

  it('offers 0.1 to an agent that knows only tasks/send, and then speaks it', async () => {
    const script = ({ json: { method, params } }, reply) => {
      if (method !== 'tasks/sendSubscribe') return reply.error(-32601, 'Unknown method', 400);
      const piece = (text, append) => ({
        id: params.id,
        artifact: { index: 0, append, parts: [{ type: 'text', text }] },
      });
      reply.stream([
        piece('An', false),
        piece('cient', true),
        { id: params.id, status: { state: 'completed' }, final: true },
      ]);
    };
    const { app, id, params } = await setUp(script, { card: (url) => legacyCardFor(`${url}/rpc`) });
    const { problem } = await app.ask(id, 'hi');
    expect(problem).toMatchObject({
      message: expect.stringContaining('Unknown method'),
      remedies: [{ label: 'Use 0.1' }, {}],
    });

    await app.call('agents.configure', {
      agentId: id,
      settings: { choice: { endpoint: problem.remedies[0].endpoint, manual: true } },
    });
    const { text, conversationId } = await app.ask(id, 'hi');
    await app.ask(id, 'more', { conversationId });
    const [, first, second] = params();
    expect([text, first.message.parts]).toEqual(['Ancient', [{ type: 'text', text: 'hi' }]]);
    expect(second.sessionId).toBe(first.sessionId);
    expect(second.id).not.toBe(first.id);
  });

  it('appends REST paths to the interface URL, after the tenant', async () => {
    const card = (url) =>
      cardFor(url, {
        supportedInterfaces: [
          { url: `${url}/api/v2`, protocolBinding: 'HTTP+JSON', protocolVersion: '1.0', tenant: 'a/b' },
        ],
      });
    const script = (_request, { response }) =>
      response.writeHead(201).end(JSON.stringify(events.message('Rest')));
    const { app, id, agent } = await setUp(script, { card });
    expect((await app.ask(id, 'hi')).text).toBe('Rest');
    expect(agent.calls()[0].path).toBe('/api/v2/a%2Fb/message:stream');
  });

  it.each([
    [
      'a version that we do not speak',
      (url) => ({ supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '2.0' }] }),
      /JSON-RPC 2\.0/,
    ],
    ["a provider's address", (url) => ({ supportedInterfaces: undefined, provider: { url } }), /provider/],
  ])('names %s, and does not call it unasked', async (_case, fields, message) => {
    const { app, id, agent, saved } = await setUp(() => {}, { card: (url) => cardFor(url, fields(url)) });
    await expect(app.ask(id, 'hi')).rejects.toThrow(message);
    expect(saved.endpointProblem.remedies[0].endpoint.url).toBe(agent.url);
    expect(agent.calls()).toEqual([]);
  });

  it.each(['jsonrpc', 'grpc'])('knows that a refused %s message never left', async (binding) => {
    const app = openApp();
    const { candidate } = await app.call('discovery.fromEndpoint', {
      endpoint: { url: await closedPort(), binding, version: '1.0' },
    });
    const { id: agentId } = await app.call('agents.add', { token: candidate.token });
    expect(await app.ask(agentId, 'hi')).toMatchObject({ phase: 'failed', problem: { code: 'refused' } });
    expect((await app.call('agents.get', { agentId })).reachability).toBe('unreachable');
  });

  it('switches through all six interfaces of the demo in one conversation, and records each', async () => {
    const app = openApp();
    const { id: agentId, card } = await app.call('agents.addDemo');
    let conversationId;
    for (const [index, { url, binding, version }] of card.interfaces.entries()) {
      await app.call('agents.configure', {
        agentId,
        settings: { choice: { endpoint: { url, binding, version }, manual: false } },
      });
      const asks = index % 2 === 0;
      const turn = await app.ask(agentId, asks ? 'Book a table' : 'two', { conversationId });
      conversationId = turn.conversationId;
      expect(turn.text).toBe(asks ? 'For how many people?' : 'Booked a table for two.');

      const [exchangeId] = turn.exchangeIds;
      const { items } = await app.call('traffic.frames', { exchangeId, offset: 0, limit: 100 });
      expect(items.at(-1).label).toMatch(asks ? /input-required$/ : /completed$/);
      expect((await app.call('traffic.requestBody', { exchangeId })).json).toContain(
        asks ? 'Book a table' : 'two',
      );
    }
    expect(card.interfaces).toHaveLength(6);
  });
});
