import { once } from 'node:events';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { events } from '../../support/agents';
import { openApp, tempDir } from '../../support/app';
import { runCli, startCli } from '../../support/cli';
import { asking, endless, startMember, startModel, teamSteps } from '../../support/teams';

async function saved(mode, members, fields = {}) {
  const workspacePath = join(tempDir(), 'team.loupe');
  const app = openApp({ workspacePath });
  const steps = teamSteps(app);
  const team = await steps.save(mode, members, fields);
  const start = (...args) =>
    startCli(['run', ' crew', '--workspace', workspacePath, ...args], {
      env: { A2A_LOUPE_HOME: app.home, KEY: 'sk-from-the-env' },
    });
  const latest = async () =>
    (await app.call('teams.runs', { teamId: team.id, offset: 0, limit: 1 })).items[0];
  return { app, steps, start, latest, run: (...args) => start(...args).result };
}

it('prints the result of a team, and its hops under --json', async () => {
  const { run } = await saved('chain', [await startMember('A'), await startMember('B')]);
  expect(await run()).toMatchObject({ code: 0, stdout: 'B(A(go))\n' });
  expect((await run('--input', '你好', '--json')).json).toMatchObject({
    ok: true,
    state: 'completed',
    text: 'B(A(你好))',
    hops: [{ member: 'A', state: 'completed', text: 'A(你好)' }, { member: 'B' }],
  });
  expect(await run('--header', 'X-A: b')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--header does not apply'),
  });
});

it('lists each hop of a run in the HTML report, also of a member that works twice', async () => {
  const member = await startMember('A');
  const { stdout } = await (await saved('chain', [member, member])).run('--format', 'html');
  expect(stdout).toMatch(/<h3>Hops<\/h3>.*1\. A.*A\(go\).*2\. A.*<h3>Result<\/h3>\n<pre>A\(A\(go\)\)/s);
  expect(stdout).not.toMatch(/Conformance|No findings/);
});

it('exits with 1 for a failed hop, in a report too, and with 0 for a question', async () => {
  const broken = await startMember('A', (_, reply) =>
    reply.stream([events.task('failed', { message: 'Sold out' })]),
  );
  const failed = await (await saved('chain', [broken])).run('--format', 'junit');
  expect([failed.code, failed.stdout]).toEqual([1, expect.stringMatching(/<failure[\s\S]*Sold out/)]);
  expect(failed.stdout).toContain('tests="1" failures="1" errors="0"');
  const paused = await (await saved('chain', [await startMember('A', asking)])).run();
  expect([paused.code, paused.stderr]).toEqual([0, expect.stringContaining('Which size?')]);
});

it("takes the model's key from the environment", async () => {
  const model = await startModel(() => 'Done.');
  const { run } = await saved('lead', [await startMember('A')], {
    lead: model.lead,
    key: 'not-on-this-machine',
  });
  expect(await run()).toMatchObject({ code: 1, stderr: expect.stringContaining('--model-key') });
  expect((await run('--model-key', 'env:KEY')).stdout).toBe('Done.\n');
  expect(model.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer sk-from-the-env']);
});

it.skipIf(process.platform === 'win32').each([
  ['SIGINT', 'canceled', 1],
  ['SIGKILL', 'interrupted', 0],
])('leaves a run that gets %s as %s', async (signal, state, cancels) => {
  const member = await startMember('A', endless);
  const { app, start, latest } = await saved('chain', [member]);
  const { child } = start();
  await vi.waitUntil(() => member.messages().length > 0);
  await expect(app.call('teams.continue', { runId: (await latest()).id })).rejects.toThrow('Another process');
  child.kill(signal);
  await once(child, 'close');
  expect([(await latest()).state, member.cancels().length]).toEqual([state, cancels]);
});

it('runs an example whose mocks the window has running, and leaves it able to run there', async () => {
  const workspacePath = join(tempDir(), 'shop.loupe');
  const app = openApp({ workspacePath });
  const team = await app.call('teams.addExample', { example: 'order' });
  const args = ['run', 'Order and stock', '--workspace', workspacePath, '--input', '9 chairs'];
  const { code, stdout } = await runCli(args, { env: { A2A_LOUPE_HOME: app.home } });
  expect([code, stdout]).toEqual([0, expect.stringContaining('A-1042: 9 chairs')]);
  expect((await teamSteps(app).run(team)).state).toBe('completed');
});
