import { expect, it } from 'vitest';
import { openApp } from '../../support/app';
import { expectReplicasToShareOrders, teamSteps } from '../../support/teams';
import { connected, withReplicas } from '../discovery/nacos/setup';

it.each([
  ['order', /reserved for order A-1042: 3 desk lamps.*Filed order\.txt/, ['text', 'data']],
  ['report', /Weekly report[\s\S]*282 in all[\s\S]*bar chart/, ['text', 'file']],
])('runs the %s example, and again after a restart that starts nothing', async (example, text, kinds) => {
  const app = openApp();
  const [team, twin] = await Promise.all([1, 2].map(() => app.call('teams.addExample', { example })));
  expect(twin.id).toBe(team.id);
  const first = await teamSteps(app).run(team);
  expect(first.text).toMatch(text);
  expect(first.result.map(({ kind }) => kind)).toEqual(kinds);
  expect(first.hops.filter(({ findings }) => findings > 0)).toEqual([]);
  await app.close();

  const again = openApp({ home: app.home });
  expect(await teamSteps(again).rested(first.id)).toEqual(first);
  expect((await again.call('mocks.list')).filter(({ url }) => url)).toEqual([]);
  expect((await teamSteps(again).run(team)).text).toMatch(text);
});

it.each(['service', 'a2a'])(
  'shares orders between two stock replicas in a fake Nacos, as %s',
  async (register) => {
    await expectReplicasToShareOrders(await connected(), register);
  },
);

it('names a member whose instances have all left Nacos', async () => {
  const { app, operator, replicas, agentId, poll } = await withReplicas();
  for (const replica of replicas) await operator.deregister('orders', replica);
  await poll();
  const definition = { name: 'Crew', mode: 'chain', members: [{ agentId, instruction: '' }], request: 'go' };
  const team = await app.call('teams.save', { team: definition });
  await expect(teamSteps(app).start(team)).rejects.toThrow(
    /has not started.\n.*no healthy, enabled instance/,
  );
});
