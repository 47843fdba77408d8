import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { tempDir } from '../../support/app';
import { nacosContract } from '../../support/nacos/contract';
import { mockContract } from '../../support/nacos/mock-contract';
import { connectTo } from '../../support/nacos/steps';
import { expectReplicasToShareOrders } from '../../support/teams';
import { startPythonAgent } from '../python';

const { NACOS_URL: url, NACOS_USERNAME: username, NACOS_PASSWORD: password, NACOS_FLAGS } = process.env;
const nacos = { url, username, password, consoleUrl: 'http://127.0.0.1:8080', version: '3.1.0-bugfix' };

describe("Nacos 3.1.0-bugfix, the pig project's build", () => {
  nacosContract(() => nacos, { version: nacos.version, loginForAll: !NACOS_FLAGS });
  mockContract(() => nacos, nacos);

  test.each(['service', 'a2a'])(
    'the order example shares its work between two stock replicas, as %s',
    async (register) => {
      await expectReplicasToShareOrders(await connectTo(nacos), register);
    },
  );

  test("an a2a-sdk agent that registers through Nacos's Python SDK is found, answers, and is seen to leave", async () => {
    const { app, operator, scan, onboard, poll, entries } = await connectTo(nacos, { as: 'reader' });
    const agent = await startPythonAgent({
      sdk: '0.3.26-nacos',
      script: 'agent_nacos.py',
      args: [operator.namespace, tempDir()],
    });
    onTestFinished(agent.close);
    const patiently = { interval: 250 };

    await vi.waitFor(async () => {
      expect(await scan()).toMatchObject([
        {
          name: 'Python_agent 1',
          cardFrom: 'live',
          health: 'healthy',
          findings: [],
          instances: [{ url: `${agent.url}/jsonrpc` }],
        },
      ]);
    }, patiently);
    expect((await app.ask(await onboard(), 'Hello there')).text).toContain('Hello there');

    await agent.close();
    await vi.waitFor(async () => {
      await poll();
      expect(await entries()).toMatchObject([{ instances: [], health: 'down', cardFrom: 'registry' }]);
    }, patiently);
  });
});
