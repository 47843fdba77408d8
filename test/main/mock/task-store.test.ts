import { Task } from '@a2a-js/sdk';
import { afterAll, describe, expect, test } from 'vitest';
import { startDemoAgent } from '#main/mock/demo';
import { RecentTasks } from '#main/mock/task-store';
import { http, rpc } from '../../support/mock-wire';

describe('a full store', () => {
  async function forgottenAfter(capacity, ids, text = '') {
    const forgotten = [];
    const store = new RecentTasks((id) => forgotten.push(id), capacity);
    for (const id of ids) store.save(Task.fromJSON({ id, history: [{ parts: [{ text }] }] }));
    for (const id of forgotten) expect(store.peek(id)).toBeUndefined();
    return forgotten;
  }

  test('forgets the task that changed longest ago', async () => {
    expect(await forgottenAfter({ tasks: 2, bytes: 1e6 }, ['a', 'b', 'a', 'c'])).toEqual(['b']);
  });

  test('counts bytes too, but keeps the newest task whatever its size', async () => {
    expect(await forgottenAfter({ tasks: 9, bytes: 5000 }, ['a', 'b'], 'x'.repeat(9000))).toEqual(['a']);
  });
});

describe('listing', async () => {
  const agent = await startDemoAgent();
  afterAll(() => agent.close());
  const send = async (text, contextId) => {
    const message = { messageId: 'm', role: 'ROLE_USER', contextId, parts: [{ text }] };
    return (await rpc(agent.url, 'SendMessage', { message })).result.task;
  };
  const list = async (params) => (await rpc(agent.url, 'ListTasks', params)).result;
  const ids = (tasks) => tasks.map(({ id }) => id);

  test('pages neither skip nor repeat when the last task of a page changes meanwhile', async () => {
    const made = await Promise.all([1, 2, 3, 4, 5].map(() => send('book', 'paging')));
    const first = await list({ contextId: 'paging', pageSize: 3 });
    await rpc(agent.url, 'CancelTask', { id: first.tasks[2].id });
    const second = await list({ contextId: 'paging', pageSize: 3, pageToken: first.nextPageToken });
    expect(second).toMatchObject({ nextPageToken: '', pageSize: 3, totalSize: 5 });
    expect(ids([...first.tasks, ...second.tasks]).sort()).toEqual(ids(made).sort());
  });

  test('filters by state and by a time that includes itself, with artifacts only on request', async () => {
    const failed = await send('fail', 'filters');
    const completed = await send('hi', 'filters');
    const contextId = 'filters';
    expect(ids((await list({ contextId, status: 'TASK_STATE_FAILED' })).tasks)).toEqual([failed.id]);
    const since = {
      contextId,
      status: 'TASK_STATE_COMPLETED',
      statusTimestampAfter: completed.status.timestamp,
    };
    expect((await list(since)).tasks[0]).not.toHaveProperty('artifacts');
    expect((await list({ ...since, includeArtifacts: true })).tasks[0].artifacts).toHaveLength(1);
    expect((await list({ statusTimestampAfter: '2999-01-01T00:00:00Z' })).tasks).toEqual([]);
  });

  test.each([
    { pageSize: 0 },
    { pageSize: 101 },
    { pageToken: 'YXxi' },
    { status: 'DANCING' },
    { statusTimestampAfter: 'yesterday' },
    { historyLength: -1 },
  ])('refuses %j', async (params) => {
    expect((await rpc(agent.url, 'ListTasks', params)).error.code).toBe(-32602);
    expect((await http(`${agent.url}/a2a/rest/tasks?${new URLSearchParams(params)}`)).status).toBe(400);
  });
});
