/** What a mock must do in any Nacos. It runs on the fake for each version, and on the real server. */
import { describe, expect, test, vi } from 'vitest';
import { plainCard } from '#main/mock/card';
import { startCli } from '../cli';
import { startMock } from '../mocks';
import { connectTo } from './steps';

export const eventually = (check) => vi.waitFor(check, { interval: 200 });

export function mockContract(server, { version }) {
  const ways = version.startsWith('2') ? ['service'] : ['service', 'a2a'];

  describe('a mock', () => {
    test.each(ways)(
      'registered by %s is found with no finding, answers, and leaves when it stops',
      async (register) => {
        const { app, registryId, scan, onboard } = await connectTo(server());
        const settings = {
          card: plainCard('Stock agent'),
          replies: [{ text: '{{port}}' }],
          nacos: { registryId, register },
        };
        // The fake keeps one client's endpoints for each agent of 3.3.
        const mocks = [await startMock({ app, ...settings })];
        if (!version.startsWith('3.3') || register === 'service')
          mocks.push(await startMock({ app, ...settings }));
        await eventually(async () => {
          expect(await scan()).toMatchObject([
            {
              name: 'Stock agent',
              cardFrom: 'live',
              health: 'healthy',
              findings: [],
              // From 3.3 it registers each of its three bindings.
              instances: Array(mocks.length * (register === 'a2a' && version.startsWith('3.3') ? 3 : 1)).fill(
                {},
              ),
            },
          ]);
        });
        const agentId = await onboard();
        const answers = [await app.ask(agentId, 'one'), await app.ask(agentId, 'two')].map(
          ({ text }) => text,
        );
        expect(new Set(answers)).toEqual(new Set(mocks.map(({ url }) => new URL(url).port)));

        for (const { mockId } of mocks.reverse()) await app.call('mocks.stop', { mockId });
        await eventually(async () =>
          expect((await scan()).flatMap(({ instances }) => instances)).toEqual([]),
        );
      },
    );

    test('follows its config, keeps the last good one, and names what is wrong with a bad one', async () => {
      const { app, operator, registryId } = await connectTo(server());
      const publish = (script) =>
        operator.publishConfig('stock.json', `\uFEFF${JSON.stringify(script)}`, 'MOCKS');
      const nacos = { registryId, config: 'MOCKS@@stock.json', register: 'service' };
      await expect(startMock({ app, nacos: { ...nacos, config: 'absent' } })).rejects.toThrow(
        'Nacos has no config absent',
      );
      await publish({ card: plainCard('First'), replies: [{ text: 'One' }] });
      const mock = await eventually(() => startMock({ app, nacos }));
      const status = async () => (await app.call('mocks.get', { mockId: mock.mockId })).status;
      expect((await mock.ask('Hello')).text).toBe('One');

      await publish({ card: plainCard('Second'), replies: [{ text: 'Two' }] });
      await eventually(async () => expect((await status()).registeredAs).toMatch(/^second in /));
      expect((await (await fetch(`${mock.url}/.well-known/agent-card.json`)).json()).name).toBe('Second');
      await publish({ replies: 'none' });
      // Only the config is in trouble: a failed heartbeat would be named before it.
      await eventually(async () =>
        expect((await status()).nacosProblem?.message).toContain('stock.json cannot be used at replies'),
      );
      expect((await mock.ask('Hello')).text).toBe('Two');
    });

    test('on the command line leaves Nacos when it is interrupted', async () => {
      const { operator, scan } = await connectTo(server());
      const { url, username, password } = server();
      const args = ['mock', '--nacos', url, '--namespace', operator.namespace, '--username', username];
      const { child, result } = startCli(args, { env: { NACOS_PASSWORD: password } });
      try {
        await eventually(async () =>
          expect(await scan()).toMatchObject([{ name: 'Demo agent', health: 'healthy' }]),
        );
      } finally {
        child.kill('SIGINT');
      }
      expect(await result).toMatchObject({
        code: 0,
        stderr: expect.stringContaining('Registered as demo-agent'),
      });
      await eventually(async () => expect((await scan()).flatMap(({ instances }) => instances)).toEqual([]));
    });
  });
}
