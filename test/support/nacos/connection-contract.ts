import { describe, expect, test } from 'vitest';
import { closedPort, sendJson, startServer } from '../agents';
import { connectTo } from './steps';

/** The part of the contract that is about "Test connection". */
export function connectionContract(server, { isV3, loginForAll }) {
  const connect = (options?) => connectTo(server(), options);

  describe('testing a connection', () => {
    test('names the version, and lists the namespaces', async () => {
      const { check, operator } = await connect();
      const result = await check();
      expect(result).toMatchObject({ outcome: 'ok', version: server().version, warnings: [] });
      expect(result.namespaces.map(({ id }) => id)).toEqual(
        expect.arrayContaining(['public', operator.namespace]),
      );
    });

    test('tells apart what can be wrong with the address, the login and the namespace', async () => {
      const { check, operator } = await connect();
      const stranger = await startServer((_request, response) => sendJson(response, { version: '3.1.0' }));
      expect((await check({ addresses: await closedPort() })).outcome).toBe('unreachable');
      expect((await check({ addresses: stranger.url })).outcome).toBe('not-nacos');
      expect(stranger.calls()).toEqual([]);
      expect(await check({ contextPath: 'registry' })).toMatchObject({
        outcome: 'context-path',
        problem: { hint: 'Set the context path to /nacos.' },
      });
      expect(await check({ password: 'not-the-password' })).toMatchObject({
        outcome: 'wrong-password',
        version: server().version,
      });
      expect((await check({ username: 'nobody-at-all' })).outcome).toBe('wrong-password');
      expect(await check({ namespace: operator.namespaceName })).toMatchObject({
        outcome: 'no-namespace',
        problem: { hint: expect.stringContaining(`is ${operator.namespace}.`) },
      });
    });

    if (isV3) {
      test("knows the console's port, and lists namespaces there for a user who is no admin", async () => {
        const { check, operator } = await connect({ as: 'reader' });
        expect((await check({ addresses: server().consoleUrl })).outcome).toBe('console-port');
        expect(await check()).toMatchObject({
          outcome: 'ok',
          warnings: [{ message: expect.stringContaining('cannot tell') }],
        });
        const { namespaces, warnings } = await check({ consoleAddress: server().consoleUrl });
        expect(namespaces).toContainEqual({ id: operator.namespace, name: operator.namespaceName });
        expect(warnings).toEqual([]);
      });
    }

    if (loginForAll) {
      test('tells no login from no permission', async () => {
        const { check, operator } = await connect();
        expect((await check({ username: '', password: '' })).outcome).toBe('login-needed');
        expect((await check(await operator.addReader([]))).outcome).toBe('no-permission');
      });
    }

    test('fails over to the address that answers, and names the one that does not', async () => {
      const dead = await closedPort();
      const { check, scan } = await connect({ draft: { addresses: `${dead}, ${server().url}` } });
      expect(await check()).toMatchObject({ outcome: 'ok', warnings: [{ code: 'refused' }] });
      expect(await scan()).toEqual([]);
    });
  });
}
