import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withFault } from '#main/cli/mock-faults';
import { answerIn, legacyCardFor, startAgent } from '../../support/agents';
import { tempDir } from '../../support/app';
import { runCli, startCli } from '../../support/cli';
import { closeWithTest, hello, rpc, startMock } from '../mock/support';

async function mock(args, options = {}) {
  const { child, output, result } = startCli(['mock', ...args], options);
  const stop = () => child.kill('SIGTERM') && result;
  onTestFinished(stop);
  const line = await vi.waitUntil(() => /^.*(?=\n)/.exec(output.stdout)?.[0], { timeout: 25_000 });
  return { url: line, output, stop };
}

const answerOf = async (url, text) => (await runCli(['send', url, text, '--json'])).json.text;

test('a card from standard input is mocked with replies from a file, and requests are shown', async () => {
  const replies = join(tempDir(), 'replies.json');
  writeFileSync(replies, `\uFEFF${JSON.stringify({ replies: [{ text: 'Got {{input}}.' }] })}\r\n`);
  const input = JSON.stringify(legacyCardFor('https://agent.example/rpc'));
  const { url, stop } = await mock(['--card', '-', '--replies', replies], { input });
  expect(await answerOf(url, 'it')).toBe('Got it.');
  await rpc(`${url}/rpc`, 'SendMessage', { message: hello });
  expect(await stop()).toMatchObject({
    code: 0,
    stdout: `${url}\n`,
    stderr: expect.stringContaining('Call message/send.'),
  });
});

test('a conversation in a workspace is replayed with its agent gone', async () => {
  const workspace = join(tempDir(), 'team.loupe');
  const agent = closeWithTest(await startAgent((_request, reply) => reply.stream(answerIn('As ', 'before'))));
  await runCli(['send', agent.url, 'Hello', '--workspace', workspace]);
  await agent.close();
  const { url } = await mock(['--workspace', workspace, '--card', 'Test agent', '--replay', '--at-once']);
  expect(await answerOf(url, 'Hello')).toBe('As before');
});

test('a saved mock runs by its name, and takes faults as they are typed', async () => {
  const { app } = await startMock({ name: 'Stock', faults: { auth: true } });
  const { path } = (await app.call('app.info')).workspace;
  await app.close();
  const { url, output } = await mock(['--workspace', path, '--saved', 'stock', '--interactive'], {
    input: 'auth=off\nerror -32002\n',
  });
  await vi.waitUntil(() => output.stderr.includes('Faults: {"error":-32002}'));
  expect((await rpc(`${url}/a2a/jsonrpc`, 'SendMessage', { message: hello })).error.code).toBe(-32002);
});

test('faults are read as people type them', () => {
  expect([' Delay = 5 ', 'cut', 'path=/a'].reduce(withFault, {})).toEqual({
    delayMs: 5,
    cutAfter: 2,
    contextPath: '/a',
  });
  expect(withFault({ auth: true }, 'off')).toEqual({});
  expect(() => withFault({}, 'delay=2s')).toThrow('takes a number, not "2s"');
});

test.each([
  [['--fault', 'slow'], '"slow" is not a fault'],
  [['--replay'], '--replay needs a saved agent'],
  [['--register', 'a2a'], 'with --nacos'],
])('%j is wrong usage', async (args, message) => {
  expect(await runCli(['mock', ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
