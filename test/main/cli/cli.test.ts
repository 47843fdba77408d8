import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, onTestFinished } from 'vitest';
import { answerIn, cardFor, closedPort, closeServers, events, startAgent } from '../../support/agents';
import { bytesOnDisk, tempDir } from '../../support/app';
import { runCli, startCli } from '../../support/cli';

afterEach(closeServers);

const streaming = (results) => startAgent((_request, reply) => reply.stream(results));

describe('card', () => {
  it('prints the documented fields, and stores nothing', async () => {
    const { url } = await streaming([]);
    const home = tempDir();
    const { code, json } = await runCli(['card', url, '--json'], {
      env: { A2A_LOUPE_HOME: home },
      cwd: home,
    });
    expect([code, bytesOnDisk(home)]).toEqual([0, '']);
    expect(json).toMatchObject({
      source: `${url}/.well-known/agent-card.json`,
      protocolVersion: '1.0',
      interfaces: [{ url: `${url}/rpc`, binding: 'jsonrpc', protocolVersion: '1.0' }],
      card: cardFor(`${url}/rpc`),
      findings: expect.any(Array),
    });
  });

  it('reads a file as Windows saves it, and standard input', async () => {
    const cwd = tempDir();
    const text = `\uFEFF${JSON.stringify(cardFor('https://agent.example'), null, 2).replaceAll('\n', '\r\n')}`;
    writeFileSync(join(cwd, 'my card.json'), text);
    expect((await runCli(['card', 'my card.json', '--json'], { cwd })).json).toMatchObject({
      source: 'my card.json',
      card: { name: 'Test agent' },
    });
    expect((await runCli(['card', '-'], { input: text })).stdout).toContain('Test agent 1.0.0');
  });

  it.each([
    ['a broken card', ['-'], 1, 'card-unreadable'],
    ['a missing file', ['missing.json'], 3, 'file'],
    ['an unknown option', ['-', '--nope'], 2, 'invalid-input'],
  ])('names the cause of %s', async (_case, args, exit, code) => {
    const result = await runCli(['card', '--json', ...args], { input: '{"name": }' });
    expect([result.code, result.json.error.code]).toEqual([exit, code]);
  });
});

describe('send', () => {
  it('prints the answer on standard output, and progress apart', async () => {
    const { url } = await streaming([events.status('working', 'Thinking'), ...answerIn('Hel', 'lo')]);
    expect(await runCli(['send', url, 'hi'])).toMatchObject({
      code: 0,
      stdout: 'Hello\n',
      stderr: expect.stringContaining('Thinking'),
    });
    expect((await runCli(['send', url, 'hi', '--json'])).json).toMatchObject({
      state: 'completed',
      text: 'Hello',
      taskId: 'task-1',
      contextId: 'context-1',
      binding: 'jsonrpc',
      protocolVersion: '1.0',
    });
  });

  it('prints each of two interleaved artifacts whole', async () => {
    const { url } = await startAgent(async (_request, reply) => {
      for (const [artifactId, text, append] of [
        ['a', 'Hel'],
        ['b', 'Wor'],
        ['a', 'lo', true],
        ['b', 'ld', true],
      ]) {
        reply.emit(events.chunk(text, { artifactId, append }));
        await new Promise((resolve) => setTimeout(resolve, 40));
      }
      reply.stream([events.status('completed')]);
    });
    expect((await runCli(['send', url, 'hi'])).stdout).toBe('Hello\n\nWorld\n');
  });

  it('passes no terminal escape on, and keeps the exact text in JSON', async () => {
    const text = 'a\u001b[2Jb\u009b1mc\rd\u0007';
    const { url } = await streaming([events.status('working', text), ...answerIn(text)]);
    const [plain, json] = [await runCli(['send', url, 'hi']), await runCli(['send', url, 'hi', '--json'])];
    expect(plain.stdout).toBe('a\uFFFD[2Jb\uFFFD1mcd\uFFFD\n');
    for (const control of '\u001b\u009b\r\u0007') expect(plain.stderr + json.stdout).not.toContain(control);
    expect(json.json.text).toBe(text);
  });

  it.each([
    [
      'waits for input',
      [events.task('input-required', { message: 'When?' })],
      0,
      { state: 'input-required', text: 'When?' },
    ],
    ['fails', [events.task('failed', { message: 'No' })], 1, { state: 'failed', text: 'No' }],
    [
      'breaks off',
      [events.task('working'), events.chunk('half')],
      1,
      { state: 'unknown', text: 'half', error: { code: 'cut-short' } },
    ],
  ])('exits rightly when the task %s', async (_case, results, code, json) => {
    expect(await runCli(['send', (await streaming(results)).url, 'hi', '--json'])).toMatchObject({
      code,
      json,
    });
  });

  it('exits with 3 when the agent cannot be reached, and 2 on wrong usage', async () => {
    const endpoint = await closedPort();
    const { url } = await startAgent(() => {}, { card: () => cardFor(endpoint) });
    const codes = [
      [endpoint],
      [url],
      [url, '--binding', 'soap'],
      [url, '--binding', 'grpc', '--protocol', '0.1'],
      [url, '--file', 'missing'],
    ];
    const results = await Promise.all(
      codes.map(([target, ...rest]) => runCli(['send', target, 'hi', ...rest])),
    );
    expect(results.map(({ code }) => code)).toEqual([3, 3, 2, 2, 2]);
  });

  it('sends call headers and card headers each their own way', async () => {
    const agent = await streaming(answerIn('ok'));
    await runCli(['send', agent.url, 'hi', '--header', 'X-Call: a:b', '--card-header', 'X-Card:c']);
    const seen = agent.requests.slice(-2).map(({ headers }) => [headers['x-card'], headers['x-call']]);
    expect(seen).toEqual([
      ['c', undefined],
      [undefined, 'a:b'],
    ]);
  });

  it('cancels the task on Ctrl+C', async () => {
    const agent = await startAgent(({ json }, reply) =>
      json.method === 'CancelTask'
        ? reply.result(events.task('canceled').task)
        : reply.emit(events.task('working'), events.chunk('Going')),
    );
    const cli = startCli(['send', agent.url, 'hi']);
    await expect.poll(() => cli.output.stdout).toBe('Going');
    cli.child.kill('SIGINT');
    expect(await cli.result).toMatchObject({ code: 1, stderr: expect.stringContaining('canceled') });
  });
});

it('runs the demo agent, talks to it, and shows its saved card once it is gone', async () => {
  const mock = startCli(['mock']);
  onTestFinished(() => void mock.child.kill());
  await expect.poll(() => mock.output.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\n/);
  const workspace = ['--workspace', join(tempDir(), 'cli.loupe'), '--json'];

  const { json: asked } = await runCli(['send', mock.output.stdout.trim(), 'Book a table', ...workspace]);
  const reply = ['four', '--task', asked.taskId, '--binding', 'GRPC', '--protocol', '0.3'];
  expect((await runCli(['send', 'demo agent', ...reply, ...workspace])).json).toMatchObject({
    text: 'Booked a table for four.',
    binding: 'grpc',
    protocolVersion: '0.3',
  });

  mock.child.kill('SIGTERM');
  expect((await mock.result).code).toBe(0);
  expect((await runCli(['card', 'Demo agent', ...workspace])).json.card.name).toBe('Demo agent');
});
