import { describe, expect, test } from 'vitest';
import { bent } from './setup';

describe('a rerun', () => {
  test('makes only the calls of what failed, and keeps the rest', async () => {
    let broken = true;
    const { agent, check } = await bent(
      (call) => broken && call.params?.fieldFromTheFuture && call.error(-32602),
    );
    const first = await check();
    broken = false;
    agent.calls.length = 0;
    const second = await check({ rerunOf: first.id });

    expect([first.failed, second.failed]).toEqual([['unknown-field'], []]);
    expect(second.cells).toHaveLength(first.cells.length);
    expect(second.cell('rpc-bad-request')).toEqual(first.cell('rpc-bad-request'));
    expect(agent.calls.map(({ method }) => method)).not.toContain('NoSuchMethod');
  });

  test('repeats the probes that showed a reply rule to fail', async () => {
    let broken = true;
    const { check } = await bent(
      (call) =>
        broken &&
        call.method === 'GetTask' &&
        call.edit((task) => void Object.assign(task.status, { timestamp: 'noon' })),
    );
    const first = await check({ allowTasks: true });
    await expect(check({ rerunOf: first.id })).rejects.toThrow('needs the same consent');
    expect((await check({ rerunOf: first.id, allowTasks: true })).failed).toEqual(['timestamp']);
    broken = false;
    expect((await check({ rerunOf: first.id, allowTasks: true })).cell('timestamp').outcome).toBe('pass');
  });
});
