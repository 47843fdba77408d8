import { join } from 'node:path';
import pLimit from 'p-limit';
import { expect, it } from 'vitest';
import { isUnconfirmed } from '#shared/a2a/reply';
import { openApp, tempDir } from '../../support/app';
import { startCli } from '../../support/cli';
import { startFaultyAgent } from './faulty-agent';

const seeds = Array.from({ length: 200 }, (_, index) => index + 1);
const isKilled = (seed) => seed % 20 < 2;

it('ends each of 200 cut streams, 20 of them killed, with the true state and text or as unknown', async () => {
  const workspacePath = join(tempDir(), 'faults.loupe');
  const processes = new Map();
  const kills = { send: 0, subscription: 0 };
  async function killAtCut({ seed }, stream) {
    const cli = processes.get(seed);
    if (!cli) return;
    // Long enough, most of the time, for the bytes to be recorded. Either way must come out right.
    await new Promise((resolve) => setTimeout(resolve, 50));
    cli.child.kill('SIGKILL');
    await cli.result;
    kills[stream]++;
  }
  const agents = [await startFaultyAgent('1.0', killAtCut), await startFaultyAgent('0.3', killAtCut)];
  const agentOf = (seed) => agents[seed % 2];
  async function runUntilKilled(seed, args) {
    const cli = startCli([...args, '--workspace', workspacePath]);
    processes.set(seed, cli);
    await cli.result;
    processes.delete(seed);
  }

  const first = openApp({ workspacePath });
  const ids = [(await first.add(agents[0].url)).id, (await first.add(agents[1].url)).id];
  await pLimit(20).map(
    seeds.filter((seed) => !isKilled(seed)),
    (seed) => first.ask(ids[seed % 2], `${seed}`),
  );
  await first.close();

  await pLimit(2).map(seeds.filter(isKilled), async (seed) => {
    const { version, tasks } = agentOf(seed);
    await runUntilKilled(seed, ['send', `Faulty ${version}`, `${seed}`]);
    // Some are killed a second time, while they are being recovered.
    const task = tasks.get(`task-${seed}`);
    const hasFarToGo = task.namedItself && task.chunks.length - task.done > 3;
    if (hasFarToGo) await runUntilKilled(seed, ['task', 'subscribe', `Faulty ${version}`, task.id]);
  });
  expect(kills.send).toBe(20);
  expect(kills.subscription).toBeGreaterThan(0);

  const requests = () => agents.map((agent) => agent.requests.length);
  const before = requests();
  const app = openApp({ workspacePath });
  expect(await app.call('tasks.unknownCount')).toBeGreaterThanOrEqual(20);
  expect(requests()).toEqual(before);
  const { items } = await app.call('tasks.known', { unfinished: false, offset: 0, limit: 1000 });
  await app.call('tasks.recover');
  const turns = await Promise.all(items.map(({ turnId }) => app.turnWhen(turnId)));
  const outcomes = { exact: 0, foundByList: 0, unknown: 0 };
  for (const seed of seeds) {
    const { version, tasks } = agentOf(seed);
    const task = tasks.get(`task-${seed}`);
    const turn = turns.find(({ message }) => message.messageId === task.messageId);
    const idArrived = isKilled(seed) ? turn.reply.taskId !== undefined : task.namedItself;
    if (version === '0.3' && !idArrived) {
      expect(turn, `seed ${seed}`).toMatchObject({ phase: 'unknown', text: '' });
      outcomes.unknown++;
      continue;
    }
    expect(turn, `seed ${seed}`).toMatchObject({
      phase: 'done',
      text: task.chunks.join(''),
      reply: { state: task.ending, taskId: task.id },
    });
    expect(isUnconfirmed(turn.reply), `seed ${seed}`).toBe(false);
    outcomes[task.namedItself ? 'exact' : 'foundByList']++;
  }
  expect(agents.flatMap(({ sends }) => sends).sort((a, b) => a - b)).toEqual(seeds);
  // Each kind of ending has to have come up.
  expect(Math.min(...Object.values(outcomes))).toBeGreaterThan(0);
});
