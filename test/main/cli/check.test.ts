import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { expect, onTestFinished, test, vi } from 'vitest';
import { closedPort } from '../../support/agents';
import { tempDir } from '../../support/app';
import { startBent } from '../../support/bent-agent';
import { runCli, startCli } from '../../support/cli';

async function agentThat(bend = (_call) => undefined, setup = {}) {
  const agent = await startBent(bend, setup);
  onTestFinished(agent.close);
  return agent;
}

const refusesNewFields = (call) => call.params?.fieldFromTheFuture && call.error(-32602);

test('a warning fails the command only with --fail-on warning, and comes with its evidence', async () => {
  const { url } = await agentThat(refusesNewFields);
  const { code, json } = await runCli(['check', url, '--json']);
  expect(code).toBe(0);
  const [{ ok, findings, checks }] = json.results;
  expect(ok).toBe(true);
  expect(findings).toContainEqual(
    expect.objectContaining({ rule: 'unknown-field', level: 'warning', subject: 'JSON-RPC 1.0' }),
  );
  expect(checks.find(({ rule }) => rule === 'unknown-field').evidence[0].text).toContain(
    'fieldFromTheFuture',
  );

  expect((await runCli(['check', url])).stdout).toMatch(/^Passed: \d+ warnings?\.$/m);

  const strict = await runCli(['check', url, '--fail-on', 'warning']);
  expect(strict.code).toBe(1);
  expect(strict.stdout).toContain('warning unknown-field on JSON-RPC 1.0: A request with an extra field');
  expect(strict.stdout).toMatch(/\d+ passed, 1 failed, \d+ skipped/);
});

test('a failure is in JUnit, SARIF and HTML', async () => {
  const { url } = await agentThat((call) => call.method === 'NoSuchMethod' && call.error(-32603));
  const [junit, sarif, html] = await Promise.all(
    ['junit', 'sarif', 'html'].map((format) => runCli(['check', url, '--format', format])),
  );
  expect([junit.code, sarif.code, html.code]).toEqual([1, 1, 1]);
  expect(new XMLParser({ ignoreAttributes: false }).parse(junit.stdout).testsuites['@_failures']).toBe('1');
  const errors = JSON.parse(sarif.stdout).runs[0].results.filter(({ level }) => level === 'error');
  expect(errors.map(({ ruleId }) => ruleId)).toEqual(['rpc-bad-request']);
  expect(html.stdout).toContain('An unknown method gave internal-error');
});

test('a dead target among several stops no other, and alone is exit 3', async () => {
  const [{ url }, dead] = [await agentThat(), await closedPort()];
  const list = join(tempDir(), 'agents.txt');
  writeFileSync(list, `${url}\r\n`);
  const { code, json } = await runCli(['check', dead, '--targets', list, '--json']);
  expect(code).toBe(1);
  expect(json.results.map(({ ok, error }) => [ok, error?.code])).toEqual([
    [false, 'refused'],
    [true, undefined],
  ]);
  expect((await runCli(['check', dead])).code).toBe(3);
});

test('a prompt needs consent, and with it is all that is asked, on the chosen binding', async () => {
  const agent = await agentThat(undefined, { bindings: ['JSONRPC', 'HTTP+JSON'] });
  const refused = await runCli(['check', agent.url, '--prompt', 'Ping']);
  expect([refused.code, agent.calls.length]).toEqual([2, 0]);
  expect(refused.stderr).toContain('--allow-tasks');

  const { code } = await runCli([
    'check',
    agent.url,
    '--allow-tasks',
    '--prompt',
    'Ping',
    '--binding',
    'jsonrpc',
  ]);
  expect(code).toBe(0);
  const texts = agent.calls.flatMap(({ message }) => message?.parts?.[0]?.text ?? []);
  expect(new Set(texts.map((text) => text.slice(0, 4)))).toEqual(new Set(['Ping']));
  expect(agent.calls.filter(({ path }) => path.includes('/rest'))).toEqual([]);
});

test.skipIf(process.platform === 'win32')('Ctrl+C cancels the tasks that the probes made', async () => {
  const agent = await agentThat();
  const working = async () => (await agent.rpc('ListTasks', { status: 'TASK_STATE_WORKING' })).totalSize;
  const { child, result } = startCli([
    'check',
    agent.url,
    '--allow-tasks',
    '--prompt',
    'Work for 600 seconds',
  ]);
  await vi.waitUntil(working);
  child.kill('SIGINT');
  expect((await result).code).toBe(130);
  expect(await working()).toBe(0);
});

test('with no workspace, every format quotes the exchange behind a probe, a reply rule and a push delivery', async () => {
  const { url } = await agentThat(async (call) => {
    const webhook = call.params?.configuration?.taskPushNotificationConfig;
    if (webhook) await fetch(webhook.url, { method: 'POST', body: '{"proof":"of-delivery"}' });
    if (call.method !== 'GetExtendedAgentCard') return refusesNewFields(call);
    return Response.json({ jsonrpc: '2.0', id: 'of-envelope', error: { code: -32004, message: 'No.' } });
  });
  for (const format of ['json', 'junit', 'sarif', 'html']) {
    const { stdout } = await runCli(['check', url, '--allow-tasks', '--format', format]);
    for (const proof of ['fieldFromTheFuture', 'of-envelope', 'of-delivery'])
      expect(stdout, format).toMatch(new RegExp(`(&quot;|&#34;|")${proof}`));
  }
});
