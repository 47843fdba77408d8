import { createServer } from 'node:http2';
import { describe, expect, it, onTestFinished } from 'vitest';
import { prefixGrpcMessage } from '#main/net/grpc-messages';
import { limits } from '#shared/limits';
import { answerIn, cardFor, events, startAgent, startServer } from '../../support/agents';
import { openApp } from '../../support/app';
import { capped, runCli } from '../../support/cli';
import { listenForTest } from '../../support/listen';

const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const tooDeep = expect.stringContaining('more than 200 levels deep');

const runCapped = (args, options = {}) => runCli(args, { ...capped, ...options });

async function setUp(script, options?) {
  const app = openApp();
  const agent = await startAgent(script, options);
  const { id: agentId } = await app.add(agent.url);
  return { app, agent, agentId };
}

async function ask(script, options?) {
  const { app, agentId } = await setUp(script, options);
  return app.ask(agentId, 'Go');
}

function drip(response, bytes) {
  const timer = setInterval(() => response.write(bytes), 20);
  response.on('close', () => clearInterval(timer));
}

describe('a server that drips', () => {
  it('a card has no more time for it than any other', async () => {
    const server = await startServer((_request, response) => drip(response, ' '));
    onTestFinished(server.close);
    const { code, json } = await runCapped([
      'card',
      `${server.url}/card.json`,
      '--card-timeout',
      '3',
      '--json',
    ]);
    expect([code, json.error.code]).toEqual([3, 'timeout']);
  });

  it.each([
    ['comments', ': alive\n\n'],
    ['an event that never ends', 'd'],
  ])('%s is listened to until the user stops, and its answer so far is kept', async (_kind, bytes) => {
    const { app, agentId } = await setUp(({ json }, reply) => {
      if (json.method === 'CancelTask') return reply.result(events.task('canceled').task);
      reply.emit(events.task('working'), events.chunk('half'));
      drip(reply.response, bytes);
    });
    const { id: turnId } = await app.send(agentId, 'Go');
    await app.turnWhen(turnId, ({ reply }) => reply.outputs.length > 0);
    await app.call('chat.stop', { turnId });
    expect(await app.turnWhen(turnId)).toMatchObject({ text: 'half', reply: { state: 'canceled' } });
  });
});

describe('a redirect loop ends at the limit', () => {
  const loop = (response) => response.writeHead(307, { location: '/loop' }).end();
  const problem = { code: 'redirect', hint: expect.stringContaining('limit of 10 redirects') };

  it('for a card', async () => {
    const server = await startServer((_request, response) => loop(response));
    expect(await openApp().call('discovery.fromUrl', { url: `${server.url}/card.json` })).toMatchObject({
      problem,
    });
  });

  it('for a message', async () => {
    const { app, agent, agentId } = await setUp((_request, reply) => loop(reply.response));
    expect(await app.ask(agentId, 'Go')).toMatchObject({ phase: 'failed', problem });
    expect(agent.calls()).toHaveLength(limits.redirects + 1);
  });
});

/** A protobuf message of one field within another, from the innermost number out. */
function nestedFields(numbers) {
  const heads = [];
  let length = 0;
  for (const number of numbers) {
    const head = [number * 8 + 2];
    let rest = length;
    for (; rest > 127; rest >>= 7) head.push(128 + (rest & 127));
    length += head.push(rest);
    heads.push(head);
  }
  return Buffer.from(heads.reverse().flat());
}

describe('JSON that nests past the limit is refused', () => {
  it('in a card', async () => {
    const text = JSON.stringify(cardFor('/rpc', { deep: 0 })).replace(
      '"deep":0',
      `"deep":${nested(100_000)}`,
    );
    for (const command of ['card', 'validate']) {
      const { code, stdout, stderr } = await runCapped([command, '-'], { input: text });
      expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('200')]);
    }
  });

  it('in a plain reply', async () => {
    const { problem } = await ask((_request, { response }) => response.end(`{"result":${nested(100_000)}}`));
    expect(problem).toMatchObject({ code: 'limit', message: tooDeep });
  });

  it.each([300, 100_000])('in a gRPC Struct, %i deep', async (depth) => {
    // Lists of values, in an entry of a Struct, which is the metadata of the message of a response.
    const message = nestedFields([...Array(depth).fill([1, 6]).flat(), 2, 1, 6, 2]);
    const server = createServer((_request, response) => {
      response.setHeader('content-type', 'application/grpc');
      response.addTrailers({ 'grpc-status': '0' });
      response.end(prefixGrpcMessage(message));
    });
    const port = await listenForTest(server);
    const url = `http://127.0.0.1:${port}`;
    const supportedInterfaces = [{ url, protocolBinding: 'GRPC', protocolVersion: '1.0' }];
    const { problem } = await ask(() => {}, { card: () => cardFor(url, { supportedInterfaces }) });
    expect(problem).toMatchObject({ code: 'limit', message: tooDeep });
  });

  it('from the user, before anything is sent', async () => {
    const { app, agent, agentId } = await setUp(() => {});
    const parts = [{ kind: 'data', data: JSON.parse(nested(100_000)) }];
    await expect(app.send(agentId, '', { parts })).rejects.toThrow('200 levels');
    // A command line holds no more than this on Windows.
    expect((await runCapped(['send', agent.url, '--data', nested(15_000)])).stderr).toEqual(tooDeep);
    expect(agent.calls()).toEqual([]);
  });
});

describe('an answer stops at its limit, and keeps what had arrived', () => {
  const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

  it('with ever new artifacts', async () => {
    const chunks = many(10_001, (index) => events.chunk('x', { artifactId: `a${index}` }));
    const { problem, reply } = await ask((_request, to) => to.emit(events.task('working'), ...chunks));
    expect(problem).toMatchObject({ code: 'limit', message: expect.stringContaining('10,000 artifacts') });
    expect(reply.outputs).toHaveLength(limits.answerOutputs);
  });

  it('with ever new metadata', async () => {
    const { statusUpdate } = events.status('working');
    const updates = many(1001, (index) => ({
      statusUpdate: { ...statusUpdate, metadata: { [`k${index}`]: 1 } },
    }));
    const { problem, reply } = await ask((_request, to) => to.emit(events.task('working'), ...updates));
    expect(problem).toMatchObject({ code: 'limit', message: expect.stringContaining('1,000 metadata keys') });
    expect(Object.keys(reply.metadata)).toHaveLength(limits.metadataKeys);
  });

  it('with millions of objects in an event, though not for as many brackets in its text', async () => {
    const brackets = '"{['.repeat(limits.jsonContainers);
    const { problem, text } = await ask((_request, reply) => {
      reply.emit(events.task('working'), events.chunk(brackets));
      reply.write(`data: [${'{},'.repeat(limits.jsonContainers)}0]\n\n`);
    });
    expect(problem).toMatchObject({ code: 'limit', message: expect.stringContaining('objects and arrays') });
    expect(text.length).toBe(brackets.length);
  });
});

it('a card with 10,000 skills is shown, judged to its last skill, saved and searched', async () => {
  const skill = (index) => ({
    id: `s${index}`,
    name: `Skill ${index}`,
    description: `Job ${index}.`,
    tags: ['t'],
  });
  const skills = [...Array.from({ length: 9999 }, (_, index) => skill(index)), { ...skill(9999), id: 's0' }];
  const { app, agent } = await setUp(() => {}, { card: (origin) => cardFor(origin, { skills }) });
  const [shown, judged] = await Promise.all([
    runCapped(['card', agent.url]),
    runCapped(['validate', agent.url, '--json']),
  ]);
  expect(shown.stdout).toContain('Skill 9999');
  expect(judged.stdout).toContain('/skills/9999/id');
  expect(await app.call('workspace.search', { query: 'Job 9999' })).toMatchObject([{ kind: 'card' }]);
});

it('NUL and lone surrogates go out and come back as they were, and a pair may be split', async () => {
  const odd = 'a\0b\udc00c\ud800';
  const { app, agent, agentId } = await setUp(
    ({ json }, reply) => reply.stream(answerIn(json.params.message.parts[0].text, ' \ud83d', '\ude00')),
    { card: (origin) => cardFor(`${origin}/rpc`, { name: odd }) },
  );
  expect((await app.ask(agentId, odd)).text).toBe(`${odd} 😀`);
  expect((await app.call('agents.get', { agentId })).card.name).toBe(odd);
  expect(await app.call('workspace.search', { query: 'a\0b' })).toHaveLength(2);
  expect((await runCapped(['send', agent.url, 'x', '--json'])).json.text).toBe('x 😀');
});

it('100 streams that are open at once each keep their own answer', async () => {
  const waiting = [];
  const { app, agentId } = await setUp(({ json }, reply) => {
    const words = Array(20).fill(`${json.params.message.parts[0].text} `);
    if (waiting.push({ reply, results: answerIn(...words) }) < 100) return;
    for (let step = 0; step < words.length + 2; step++)
      for (const each of waiting) each.reply.emit(each.results[step]);
    for (const each of waiting) each.reply.response.end();
  });
  const names = Array.from({ length: 100 }, (_, index) => `stream-${index}`);
  const turns = await Promise.all(names.map((name) => app.send(agentId, name)));
  for (const [index, { id }] of turns.entries())
    expect(await app.turnWhen(id)).toMatchObject({ phase: 'done', text: `${names[index]} `.repeat(20) });
});
