import { setImmediate as nextTurn } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { applyPatches, emptyReply } from '#shared/a2a/reply';
import { answerIn, events, startAgent } from '../../support/agents';
import { openApp } from '../../support/app';

async function ask(script) {
  const app = openApp();
  const agent = await startAgent((_request, reply) => script(reply));
  return { app, agent, ...(await app.ask((await app.add(agent.url)).id, 'hi')) };
}

const chunks = ['你好', '，世', '界 ', 'hel', 'lo'];
const answer = chunks.join('');
const clean = (reply) =>
  answerIn(...chunks)
    .map(reply.frame)
    .join('');

describe('a stream gives the same answer as a clean one', () => {
  it.each([
    ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['with CR', (text) => text.replaceAll('\n', '\r')],
    ['with events over several data lines', (text) => text.replaceAll(',"result"', ',\ndata: "result"')],
    [
      'with comments, ids and event names',
      (text) => text.replaceAll('data:', ': ping\n\nid: 1\nevent: message\ndata:'),
    ],
    ['with a BOM, and no space after the colon', (text) => `\uFEFF${text.replaceAll('data: ', 'data:')}`],
    ['with no blank line at its end', (text) => text.trimEnd()],
    ['with no blank lines at all', (text) => text.replaceAll('\n\n', '\n')],
    ['that ends in [DONE]', (text) => `${text}data: [DONE]\n\n`],
  ])('%s, written a byte at a time', async (_form, rewrite) => {
    let written = '';
    const turn = await ask(async (reply) => {
      written = rewrite(clean(reply));
      for (const byte of Buffer.from(written)) {
        reply.write(Buffer.of(byte));
        await nextTurn();
      }
      reply.response.end();
    });
    expect(turn).toMatchObject({
      text: answer,
      phase: 'done',
      reply: { state: 'completed' },
      findings: expect.not.arrayContaining([expect.objectContaining({ rule: 'artifact-chunks' })]),
    });

    const [exchangeId] = turn.exchangeIds;
    const { items } = await turn.app.call('traffic.frames', { exchangeId, offset: 0, limit: 100 });
    const frames = await Promise.all(
      items.map(({ index }) => turn.app.call('traffic.frame', { exchangeId, index })),
    );
    expect(frames.map(({ text }) => text).join('')).toBe(written);
  });

  it('when it is compressed', async () => {
    const headers = { 'content-type': 'text/event-stream', 'content-encoding': 'gzip' };
    expect(
      (await ask((reply) => reply.response.writeHead(200, headers).end(gzipSync(clean(reply))))).text,
    ).toBe(answer);
  });

  it('when it is labelled text/plain', async () => {
    const turn = await ask((reply) =>
      reply.response.writeHead(200, { 'content-type': 'text/plain' }).end(clean(reply)),
    );
    expect(turn).toMatchObject({ text: answer, phase: 'done' });
  });

  it('when it is one plain JSON task', async () => {
    const artifacts = [{ artifactId: 'a', parts: chunks.map((text) => ({ text })) }];
    expect((await ask((reply) => reply.result(events.task('completed', { artifacts })))).text).toBe(answer);
  });

  it('when it stays open after the task has ended', async () => {
    expect(await ask((reply) => reply.write(clean(reply)))).toMatchObject({ text: answer, phase: 'done' });
  });
});

describe('a stream that goes wrong', () => {
  it('shows the status and body of a reply with no A2A content', async () => {
    const { problem } = await ask((reply) =>
      reply.response.writeHead(200, { 'content-type': 'text/plain' }).end('Warming up'),
    );
    expect(problem).toMatchObject({
      code: 'bad-reply',
      message: expect.stringMatching(/HTTP 200.*Warming up/),
    });
  });

  it('shows an error with a null id, and does not complain of the id', async () => {
    const error = { jsonrpc: '2.0', id: null, error: { code: -32700, message: 'Bad JSON' } };
    const { problem, phase } = await ask((reply) => reply.response.end(JSON.stringify(error)));
    expect([phase, problem.message]).toEqual([
      'failed',
      'The agent answered with error -32700 (parse error): Bad JSON',
    ]);
  });

  it.each([
    ['closes', 'cut-short', (reply) => reply.response.end()],
    ['is reset', 'cut-short', (reply) => setTimeout(() => reply.response.destroy(), 50)],
  ])('keeps what arrived, and is never a success, when it %s while running', async (_way, code, breakOff) => {
    const turn = await ask((reply) => {
      reply.emit(events.task('working'), events.chunk('half'));
      breakOff(reply);
    });
    expect(turn).toMatchObject({ text: 'half', phase: 'unknown', problem: { code } });
    expect(turn.agent.calls().filter(({ json }) => json.method.startsWith('Send'))).toHaveLength(1);
  });

  it('stops at JSON that nests past the limit', async () => {
    const { problem } = await ask((reply) =>
      reply.write(`data: ${'['.repeat(100_000)}${']'.repeat(100_000)}\n\n`),
    );
    expect(problem).toMatchObject({ code: 'limit', message: expect.stringContaining('200 levels') });
  });
});

describe('chunks', () => {
  const chunkFindings = ({ findings }) => findings.filter(({ rule }) => rule === 'artifact-chunks');

  it('of two interleaved artifacts join apart, with no separator', async () => {
    const piece = (artifactId, text, append) => events.chunk(text, { artifactId, append });
    const pieces = [
      piece('a', 'Hel', false),
      piece('b', 'Wor', false),
      piece('a', 'lo', true),
      piece('b', 'ld', true),
    ];
    const { reply } = await ask((each) =>
      each.stream([events.task('working'), ...pieces, events.status('completed')]),
    );
    expect(reply.outputs.map(({ parts }) => parts)).toMatchObject([[{ text: 'Hello' }], [{ text: 'World' }]]);
  });

  it.each([[['Hello ', 'world']], [['Hello world']]])(
    "of Nexent's, %j, appear once, with a finding",
    async (pieces) => {
      const piece = (text, lastChunk) => ({
        artifactUpdate: { taskId: null, artifact: { parts: [{ text }], lastChunk }, append: true, lastChunk },
      });
      const all = [...pieces.map((text) => piece(text, false)), piece('Hello world', true)];
      const turn = await ask((reply) =>
        reply.stream([events.status('working'), ...all, events.status('completed')]),
      );
      expect(turn.text).toBe('Hello world');
      expect(chunkFindings(turn).at(-1)).toMatchObject({
        level: 'warning',
        frame: all.length,
        message: expect.stringContaining('repeats'),
      });
    },
  );

  it('of a conforming agent are never dropped', async () => {
    const twice = await ask((reply) => reply.stream(answerIn('ha', 'ha')));
    expect([twice.text, chunkFindings(twice)]).toEqual(['haha', []]);
    expect((await ask((reply) => reply.stream(answerIn('a', 'b', 'ab')))).text).toBe('abab');
  });

  it('reach the page as patches that add up to the saved reply', async () => {
    const turn = await ask(async (reply) => {
      for (const event of [events.status('working', 'Thinking'), ...answerIn(...chunks)]) {
        reply.emit(event);
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
      reply.response.end();
    });
    const updates = () => turn.app.events.filter(({ type }) => type === 'turn').map(({ update }) => update);
    await expect.poll(() => updates().at(-1).phase).toBe('done');
    expect(updates().map(({ revision }) => revision)).toEqual(updates().map((_update, index) => index + 1));
    expect(updates().reduce((reply, { patches }) => applyPatches(reply, patches), emptyReply)).toEqual(
      turn.reply,
    );
    expect([turn.text, turn.reply.progress.length]).toEqual([answer, 1]);
  });
});

it.each([
  ['NDJSON', 'application/x-ndjson', (frame) => frame.slice('data: '.length, -1), 'one two '],
  ['SSE with no blank lines', 'text/event-stream', (frame) => frame.slice(0, -1), 'one '],
  ['the same with CRLF', 'text/event-stream', (frame) => frame.replace('\n\n', '\r\n'), 'one '],
])('shows %s while the stream is open', async (_name, type, rewrite, early) => {
  const app = openApp();
  const results = answerIn('one ', 'two ', 'three');
  let finish: () => void;
  const agent = await startAgent(async (_request, { response, frame }) => {
    const lines = results.map((result) => rewrite(frame(result)));
    response.writeHead(200, { 'content-type': type });
    finish = () => response.end(lines.slice(3).join(''));
    for (const line of lines.slice(0, 3)) await new Promise((sent) => response.write(line, sent));
  });
  const { id } = await app.send((await app.add(agent.url)).id, 'hi');
  await app.turnWhen(id, ({ reply }) => reply.outputs[0]?.parts[0].text === early);
  finish();
  expect(await app.turnWhen(id)).toMatchObject({ phase: 'done', text: 'one two three' });
});
