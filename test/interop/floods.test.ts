import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { gzipSync } from 'node:zlib';
import { afterEach, expect, it } from 'vitest';
import { closeServers, events, startAgent, startServer } from '../support/agents';
import { startCli } from '../support/cli';

const MiB = 1024 * 1024;
const filler = 'x'.repeat(256 * 1024);
const reportPeak = `process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))`;

afterEach(closeServers);

/** The heap is capped. Buffers lie outside it, so the peak of the whole process is checked too. */
async function runCapped(args) {
  const NODE_OPTIONS = `--max-old-space-size=512 --import=data:text/javascript,${encodeURIComponent(reportPeak)}`;
  const { code, stdout, stderr } = await startCli(args, { env: { NODE_OPTIONS } }).result;
  expect(Number(stderr.match(/peak (\d+)/)?.[1]) * 1024, stderr.slice(-500)).toBeLessThan(1536 * MiB);
  return { code, stdout, error: stderr.match(/^error: .*/m)?.[0] };
}

function flood(response, next) {
  function* endless() {
    for (let count = 0; ; count++) yield next(count);
  }
  // It ends when the client hangs up.
  return pipeline(Readable.from(endless()), response).catch(() => {});
}

const append = (part) => {
  const { artifactUpdate } = events.chunk('', { append: true });
  return { artifactUpdate: { ...artifactUpdate, artifact: { artifactId: 'answer', parts: [part] } } };
};

it.each([
  ['comments', () => `: ${filler}\n\n`, '2 GiB for a stream'],
  ['one event', () => filler, '128 MiB for one body or event'],
  ['text', ({ frame }) => frame(append({ text: filler })), 'answer is past the limit of 128 MiB'],
  [
    'empty objects',
    ({ frame }) => frame(append({ data: Array(10_000).fill({}) })),
    'answer is past the limit',
  ],
  [
    'large notes',
    ({ frame }, count) => frame(events.status('working', count + filler.repeat(8))),
    'answer is past',
  ],
  [
    'artifacts',
    ({ frame }, count) => frame(events.chunk('x', { artifactId: `a${count}` })),
    '10,000 artifacts',
  ],
])('an endless stream of %s stops at its limit, and keeps the start', async (_kind, next, limit) => {
  const agent = await startAgent((_request, reply) => {
    reply.emit(events.task('working'), events.chunk('start'));
    return flood(reply.response, (count) => next(reply, count));
  });
  const { code, stdout, error } = await runCapped(['send', agent.url, 'Go']);
  expect([code, stdout.slice(0, 5), error]).toEqual([1, 'start', expect.stringContaining(limit)]);
});

it('more progress notes than the memory could hold do not keep the answer from arriving', async () => {
  const agent = await startAgent((_request, reply) => {
    function* frames() {
      // The helper repeats each note in its id, so these come to 600 MiB.
      for (let count = 0; count < 1200; count++) yield reply.frame(events.status('working', count + filler));
      yield reply.frame(events.status('completed', 'Done'));
    }
    reply.emit(events.task('working'));
    return pipeline(Readable.from(frames()), reply.response);
  });
  expect(await runCapped(['send', agent.url, 'Go'])).toMatchObject({ code: 0, stdout: 'Done\n' });
});

const bomb = gzipSync(Buffer.alloc(16 * MiB, ' '));
const sendBomb = (response) =>
  flood(
    response.writeHead(200, { 'content-type': 'application/json', 'content-encoding': 'gzip' }),
    () => bomb,
  );

it('a compression bomb is measured as it unpacks', async () => {
  const server = await startServer((_request, response) => sendBomb(response));
  expect((await runCapped(['card', `${server.url}/card.json`])).error).toContain('limit of 5 MiB');
  const agent = await startAgent((_request, { response }) => sendBomb(response));
  expect((await runCapped(['send', agent.url, 'Go'])).error).toContain('limit of 128 MiB');
});
