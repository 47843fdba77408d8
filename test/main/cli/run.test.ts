import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { answerIn, cardFor, closedPort, closeServers, startAgent } from '../../support/agents';
import { openApp, tempDir } from '../../support/app';
import { runCli } from '../../support/cli';

afterEach(closeServers);

async function pipeline() {
  const agent = await startAgent(({ json }, reply) =>
    json?.params?.message
      ? reply.stream(answerIn(json.params.message.parts[0].text))
      : reply.response.writeHead(404).end(),
  );
  const turns = [{ text: 'Hello {{who}}', expect: [{ kind: 'contains', text: 'Hello Ada' }] }];
  const saved = {
    source: { kind: 'url', url: `${agent.url}/.well-known/agent-card.json` },
    card: { json: cardFor(`${agent.url}/rpc`) },
    scenarios: [{ name: 'Greeting', address: '{{url}}', turns }],
  };
  const text = JSON.stringify({
    format: 1,
    variables: { staging: { url: agent.url, who: 'Ada' } },
    agents: [saved],
  });
  const cwd = tempDir();
  writeFileSync(join(cwd, 'team.json'), text);
  const cli = (line: string, ...more: string[]) => runCli([...line.split(' '), ...more], { cwd });
  return { agent, cwd, text, cli };
}

test('run gives its verdict as the exit code, and leaves an export as it was', async () => {
  const { agent, cwd, text, cli } = await pipeline();
  const run = (...more) => cli('run greeting --workspace team.json --vars staging', ...more);
  const passed = await run('--repeat', '3', '--json');
  expect(passed).toMatchObject({
    code: 0,
    json: { results: [{ ok: true, scenarios: [{ interfaces: [{ passed: 3 }] }] }] },
  });
  const failed = await run('--var', 'who=Bob');
  expect(failed).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAIL Greeting.*0 of 1.*Hello Bob/s),
  });
  expect((await run('--var', `url=${await closedPort()}`)).code).toBe(3);
  expect((await run('--var', 'url=')).code).toBe(2);
  const unknown = await cli('run --workspace team.json');
  expect(unknown).toMatchObject({ code: 2, stderr: expect.stringContaining('{{url}}, {{who}}') });
  expect((await cli('run nope --workspace team.json')).stderr).toContain('Greeting');
  expect((await cli('run greeting --workspace missing.loupe')).code).toBe(2);
  expect(agent.calls()).toHaveLength(4);
  expect([readdirSync(cwd), readFileSync(join(cwd, 'team.json'), 'utf8')]).toEqual([['team.json'], text]);
});

test('other commands and the window read an export too', async () => {
  const { cwd, text, cli } = await pipeline();
  expect((await cli('send --workspace team.json', 'Test agent', 'Hi')).stdout).toContain('Hi');
  expect((await cli('validate --workspace team.json')).stdout).toContain('PASS Test agent');
  expect((await cli('card x --workspace typo.json')).stderr).toContain('no workspace at typo.json');
  const app = openApp({ workspacePath: join(cwd, 'team.json') });
  expect((await app.call('agents.list', { offset: 0, limit: 9 })).total).toBe(1);
  expect((await app.call('app.info')).notice).toContain('This is an export');
  expect([readdirSync(cwd), readFileSync(join(cwd, 'team.json'), 'utf8')]).toEqual([['team.json'], text]);
});

test('import, run, report and export work on one workspace, and overwrite nothing else', async () => {
  const { cwd, cli } = await pipeline();
  expect((await cli('import team.json --workspace ci.loupe --dry-run')).stdout).toContain(
    'Would add 1 agent',
  );
  expect(readdirSync(cwd)).toEqual(['team.json']);
  await cli('import team.json --workspace ci.loupe');
  await cli('run --workspace ci.loupe --vars staging --var who=Bob');
  const report = await cli('report --workspace ci.loupe --format html');
  expect(report).toMatchObject({ code: 1, stdout: expect.stringContaining('Scenario: Greeting') });
  await cli('export out.json --workspace ci.loupe');
  expect((await cli('export --workspace out.json')).stdout).toBe(readFileSync(join(cwd, 'out.json'), 'utf8'));
  expect((await cli('export ci.loupe --workspace ci.loupe')).code).toBe(2);
  expect((await cli('import out.json --workspace team.json')).code).toBe(2);
});

test('run exits with 3 when the saved agent cannot be reached', async () => {
  const { agent, cwd, text, cli } = await pipeline();
  writeFileSync(join(cwd, 'team.json'), text.replace('"address":"{{url}}",', ''));
  await agent.close();
  const { code, json } = await cli('run greeting --workspace team.json --vars staging --json');
  expect([code, json.results[0].error.code]).toEqual([3, 'refused']);
});

test('an agent that an export gives only by its URL can be run, checked and called', async () => {
  const { agent, cwd, cli } = await pipeline();
  const scenarios = [{ name: 'Own', turns: [{ text: 'Hi', expect: [{ kind: 'contains', text: 'Hi' }] }] }];
  const agents = [{ name: 'Bare', source: { kind: 'url', url: agent.url }, scenarios }];
  writeFileSync(join(cwd, 'bare.json'), JSON.stringify({ format: 1, agents }));
  expect((await cli('run --workspace bare.json')).code).toBe(0);
  expect((await cli('send Bare Hello --workspace bare.json')).stdout).toContain('Hello');
  const { json } = await cli('check --workspace bare.json --timeout 1 --json');
  expect(json.results[0].checks).toContainEqual(expect.objectContaining({ rule: 'iface-answers' }));
});
