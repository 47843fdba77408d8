/** What a run sends to an agent, and what it leaves behind there and in the record. */
import { describe, expect, test, vi } from 'vitest';
import { probes } from '#main/checks/probes/catalogue';
import { choosePrompts } from '#shared/conformance';
import { events, startAgent } from '../../../support/agents';
import { bent, both, checkAt, statesAt } from './setup';

describe('the default run', () => {
  test('creates no task on an agent that counts them, and sends no message or push config', async () => {
    const { agent, check } = await bent(() => {}, both);
    const run = await check();

    expect((await agent.rpc('ListTasks', {})).totalSize).toBe(0);
    expect(agent.calls.length).toBeGreaterThan(30);
    expect(
      agent.calls.filter(({ path, sent }) => /message|Create/i.test(path + JSON.stringify(sent))),
    ).toEqual([]);
    expect(agent.calls.filter(({ verb, path }) => verb === 'POST' && /pushNotif/.test(path))).toEqual([]);
    for (const { id } of probes.filter(({ effect }) => effect !== 'none'))
      expect(run.cell(id)).toMatchObject({
        outcome: 'skipped',
        reason: expect.stringContaining('not allowed'),
      });
  });

  test('sends nothing like a message even to an agent that says yes to everything', async () => {
    const lax = await startAgent((_request, reply) => reply.result(events.task('completed').task));
    const run = await (await checkAt(lax.url)).check();
    expect(run.failed).toContain('task-not-found');
    expect(lax.requests.filter(({ body }) => /message/i.test(body))).toEqual([]);
  });
});

test("a prompt of the user's own replaces every example of the card", () => {
  const skills = [
    { tags: ['long-running'], examples: ['Migrate the database'] },
    { tags: [], examples: ['', 'Hi there'] },
  ];
  expect(choosePrompts({ skills })).toEqual({
    usual: 'Hi there',
    long: 'Migrate the database',
    input: 'Hi there',
  });
  expect(choosePrompts({ skills }, { usual: ' Ping ' })).toEqual({
    usual: 'Ping',
    long: 'Ping',
    input: 'Ping',
  });
});

describe('a push config for a task that does not exist', () => {
  const isCreate = ({ method }) => method === 'CreateTaskPushNotificationConfig';

  test('is not tried without consent, and the cell says so', async () => {
    expect((await (await bent(() => {})).check()).cell('task-not-found')).toMatchObject({
      outcome: 'pass',
      reason: expect.stringContaining('Creating a push config was not tried'),
    });
  });

  test('fails an agent that keeps it, and is deleted again', async () => {
    let kept: object;
    const { agent, check } = await bent(async (call) => {
      if (!isCreate(call)) return undefined;
      const reply = await call.forward();
      if (!(await reply.clone().json()).error) return reply;
      kept = { taskId: call.params.taskId, id: call.params.id };
      return call.result(call.params);
    });
    const run = await check({ allowTasks: true });
    expect(run.failed).toEqual(['task-not-found']);
    expect(run.cell('task-not-found').reason).toMatch(/create a push config, .* gave a result/);
    const deletions = agent.calls.filter(({ method }) => method === 'DeleteTaskPushNotificationConfig');
    expect(deletions.map(({ params }) => params)).toContainEqual(kept);
  });
});

describe('cleaning up', () => {
  const foreignTask = async (agent) => {
    const message = { messageId: 'theirs', role: 'ROLE_USER', parts: [{ text: 'Work for 600 seconds' }] };
    return (await agent.rpc('SendMessage', { message, configuration: { returnImmediately: true } })).task.id;
  };

  test("ends the run's own tasks and push configs, and leaves another's alone", async () => {
    const { agent, check } = await bent(() => {});
    const theirs = await foreignTask(agent);
    await check({ allowTasks: true });

    const { tasks } = await agent.rpc('ListTasks', { pageSize: 100 });
    const unfinished = tasks.filter(({ status }) => !/COMPLETED|CANCELED/.test(status.state));
    expect(unfinished.map(({ id }) => id)).toEqual([theirs]);
    expect(agent.calls.filter(({ sent }) => JSON.stringify(sent ?? '').includes(theirs))).toEqual([]);
    for (const { id: taskId } of tasks)
      expect((await agent.rpc('ListTaskPushNotificationConfigs', { taskId })).configs ?? []).toEqual([]);
  });

  test('also happens when the run is cancelled, which fails nothing', async () => {
    const { agent, app, check } = await bent(() => {});
    const running = check({ allowTasks: true, prompts: { usual: 'Work for 600 seconds' }, jobId: 'job' });
    await vi.waitUntil(async () => (await statesAt(agent)).length > 3);
    await app.call('jobs.cancel', { jobId: 'job' });

    expect(await running).toMatchObject({ state: 'stopped', failed: [] });
    expect(await statesAt(agent)).not.toContain('TASK_STATE_WORKING');
  });
});

test("the tokens of the probes' webhooks are in no record, though the agent reads them back", async () => {
  const { app, agent, check } = await bent(() => {});
  expect((await check({ allowTasks: true })).cell('push-config').outcome).toBe('pass');
  const tokens = agent.calls.flatMap(
    ({ params }) => (params?.configuration?.taskPushNotificationConfig ?? params)?.token ?? [],
  );
  const record = await app.call('traffic.har');
  expect(tokens.length).toBeGreaterThan(2);
  expect(tokens.filter((token) => record.includes(token))).toEqual([]);
});
