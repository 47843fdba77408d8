import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withFault } from '#main/cli/mock-faults';
import { plainCard } from '#main/mock/card';
import { answerIn, legacyCardFor, startAgent } from '../../support/agents';
import { tempDir } from '../../support/app';
import { runCli, startCli } from '../../support/cli';
import { closeWithTest, hello, rpc, startMock } from '../../support/mocks';
import { startFakeNacos } from '../../support/nacos/fake.js';
import { connectTo } from '../../support/nacos/steps';

async function mock(args, options = {}) {
  const { child, output, result } = startCli(['mock', ...args], options);
  const stop = () => child.kill('SIGTERM') && result;
  onTestFinished(stop);
  const line = await vi.waitUntil(() => /^.*(?=\n)/.exec(output.stdout)?.[0]);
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

test('a card and replies come from a Nacos config, and go into its A2A registry', async () => {
  const nacos = closeWithTest(await startFakeNacos());
  const { operator, scan } = await connectTo(nacos);
  await operator.publishConfig(
    'stock.json',
    JSON.stringify({ card: plainCard('Stock'), replies: [{ text: 'Twelve.' }] }),
  );
  const login = ['--nacos', nacos.url, '--namespace', operator.namespace, '--username', nacos.username];
  const { url } = await mock([...login, '--config', 'stock.json', '--register', 'a2a'], {
    env: { NACOS_PASSWORD: nacos.password },
  });
  expect(await answerOf(url, 'Hello')).toBe('Twelve.');
  expect(await scan()).toMatchObject([{ name: 'Stock', health: 'healthy', source: { listing: 'a2a' } }]);
});

const guarded = plainCard('Guarded', {
  capabilities: { streaming: true, pushNotifications: true, extendedAgentCard: true },
  securitySchemes: { key: { apiKeySecurityScheme: { location: 'header', name: 'X-Key' } } },
  securityRequirements: [{ schemes: { key: {} } }],
});

test.each([
  ['auth on every interface', guarded, ['--auth', 'key=env:KEY']],
  ['no capabilities', plainCard('Bare', { capabilities: {} }), []],
  ['version 0.1', legacyCardFor('http://localhost/rpc', { protocolVersion: '0.1.0' }), []],
])('with no fault on, a mock of a card with %s passes check --allow-tasks', async (_name, card, options) => {
  const { url } = await startMock({ card });
  const { code, json } = await runCli(['check', url, '--allow-tasks', '--json', ...options], {
    env: { KEY: 'mock-credential' },
  });
  const [{ findings, checks }] = json.results;
  expect([code, findings.filter(({ level }) => level === 'error')]).toEqual([0, []]);
  expect(checks).toContainEqual(expect.objectContaining({ rule: 'send-basic', outcome: 'pass' }));
});
