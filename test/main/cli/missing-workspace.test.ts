import { readdirSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { startAgent } from '../../support/agents';
import { tempDir } from '../../support/app';
import { runCli } from '../../support/cli';

it.for(
  [
    ['card', 'Orders v1.2'],
    ['check'],
    ['send', 'Orders', 'Hello'],
    ['task', 'list', 'Orders'],
    ['task', 'recover'],
    ['validate'],
    ['validate', 'Orders'],
    ['diff', 'Orders@approved', 'Orders'],
    ['doctor', 'Orders'],
    ['auth', 'show', '-'],
    ['auth', 'login', 'Orders', 'oauth', '--client-id', 'me'],
    ['mock', '--saved', 'Orders'],
    ['mock', '--card', 'Orders'],
    ['report'],
  ].map((args) => [args.join(' '), args]),
)('%s creates no workspace at a mistyped path', async ([, args]) => {
  const cwd = tempDir();
  const { code, stderr } = await runCli([...args, '--workspace', 'taem.loupe'], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining('There is no workspace at taem.loupe.')]);
  expect(readdirSync(cwd)).toEqual([]);
});

it('a command that has an agent to save creates the workspace, and says so', async () => {
  const [cwd, agent] = [tempDir(), await startAgent(() => {})];
  onTestFinished(agent.close);
  const target = `127.0.0.1:${agent.port}`;
  const { code, stderr } = await runCli(['card', target, '--workspace', 'new.loupe'], { cwd });
  expect([code, stderr]).toEqual([0, expect.stringContaining('has been created')]);
  expect(readdirSync(cwd)).toEqual(['new.loupe']);
});
