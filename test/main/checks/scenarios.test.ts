import { XMLParser } from 'fast-xml-parser';
import { expect, test, vi } from 'vitest';
import { latencyOf } from '#main/checks/scenarios/latency';
import { answerIn, events, startAgent } from '../../support/agents';
import { openApp } from '../../support/app';
import { completes, failuresOf, scenarioFor } from '../../support/scenarios';
import { authFor, securedBy, startSecuredAgent } from '../../support/secured';

async function withDemo() {
  const app = openApp();
  return { app, agentId: (await app.call('agents.addDemo')).id };
}

async function withAgent(script) {
  const agent = await startAgent(script);
  const app = openApp();
  return { agent, app, agentId: (await app.add(agent.url)).id };
}

test('a saved conversation passes again on every interface, each repeat in a task of its own', async () => {
  const { app, agentId } = await withDemo();
  const { conversationId } = await app.ask(agentId, 'Book a table');
  await app.ask(agentId, '{{four}}', { conversationId });
  const scenarioId = await app.call('scenarios.fromConversation', { conversationId, name: ' Booking ' });
  const { scenario } = await app.call('scenarios.get', { scenarioId });
  expect(scenario.turns.map(({ expect }) => expect[0].state)).toEqual(['input-required', 'completed']);
  scenario.turns[1].expect.push({ kind: 'contains', text: 'Booked a table for \\{{four}}.' });
  await app.call('scenarios.save', { agentId, scenarioId, scenario });

  await app.call('scenarios.run', { scenarioId, everyInterface: true, repeats: 2 });
  const run = await app.call('scenarios.latestRun', { scenarioId });
  expect(failuresOf(run)).toEqual([]);
  expect(run.interfaces.map(({ runs, passed }) => [runs, passed])).toEqual(Array(6).fill([2, 2]));
  expect(await app.call('scenarios.list', { agentId })).toMatchObject([{ name: 'Booking', outcome: 'pass' }]);
});

test('each kind of expectation passes on the right answer, and says what it got on a wrong one', async () => {
  const { app, agentId } = await withDemo();
  const cases = [
    [completes, { state: 'failed' }, 'It ended as completed.'],
    [{ kind: 'contains', text: '1130 sales' }, { text: '1131' }, 'The text is "We made'],
    [{ kind: 'matches', pattern: '^we made .*\\d+', ignoreCase: true }, { ignoreCase: false }, 'The text is'],
    [
      { kind: 'data', pointer: '/days/4', equals: { sales: 240, day: 'Friday' } },
      { pointer: '/x' },
      'No data part has /x',
    ],
    [{ kind: 'data', pointer: '/total', equals: 1130 }, { equals: '1130' }, 'It is 1130.'],
    [{ kind: 'artifact', mediaType: 'Image/*' }, { mediaType: 'image/gif' }, 'image/png, text/csv'],
  ];
  const turns = (expectations) => [{ text: 'Report', expect: expectations }];
  const right = await scenarioFor(app, agentId, turns(cases.map(([each]) => each)));
  expect((await right.run()).interfaces[0]).toMatchObject({ runs: 1, passed: 1 });
  const wrong = await scenarioFor(
    app,
    agentId,
    turns(cases.map(([each, change]) => ({ ...each, ...change }))),
    { name: 'Wrong' },
  );
  expect(failuresOf(await wrong.run())).toEqual(cases.map(([, , reason]) => expect.stringContaining(reason)));
});

test('a flaky agent gets a pass rate, and the turns after a failure are skipped and not sent', async () => {
  let firsts = 0;
  const { agent, app, agentId } = await withAgent(({ body }, reply) =>
    body.includes('first') && ++firsts % 2 === 0
      ? reply.error(-32603, 'Busy')
      : reply.stream(answerIn('Fine')),
  );
  const turns = ['first', 'second'].map((text) => ({ text, expect: [] }));
  const [result] = (await (await scenarioFor(app, agentId, turns)).run({ repeats: 4 })).interfaces;
  expect(result).toMatchObject({ runs: 4, passed: 2 });
  expect(result.expectations).toMatchObject([
    { passed: 2, failed: 2, reason: expect.stringContaining('Busy') },
    { passed: 2, failed: 0, skipped: 2 },
  ]);
  const contexts = agent.calls().map(({ json }) => json.params.message.contextId ?? 'new');
  expect(contexts).toEqual(['new', 'context-1', 'new', 'new', 'context-1', 'new']);
});

test('percentiles are measured times, by nearest rank', () => {
  const times = Array.from({ length: 200 }, (_, index) => 200 - index);
  expect(latencyOf(times)).toEqual({ p50: 100, p90: 180, p95: 190, p99: 198, max: 200 });
  expect(latencyOf([7])).toMatchObject({ p50: 7, p99: 7 });
});

test('a time limit ends a turn that would never end, and cancels its task', async () => {
  const { agent, app, agentId } = await withAgent(({ json }, reply) =>
    json.method === 'CancelTask'
      ? reply.result(events.task('canceled').task)
      : reply.emit(events.task('working')),
  );
  const { run } = await scenarioFor(app, agentId, [
    { text: 'Go', expect: [{ kind: 'time', seconds: 0.05 }] },
  ]);
  expect(failuresOf(await run())).toEqual([expect.stringContaining('It took')]);
  expect(agent.calls().at(-1).json.method).toBe('CancelTask');
});

test('a run that is stopped is neither a pass nor a failure', async () => {
  const { agent, app, agentId } = await withAgent(() => {});
  const { run } = await scenarioFor(app, agentId, [{ text: 'Go', expect: [completes] }]);
  const running = run({ jobId: 'run', repeats: 5 });
  await vi.waitUntil(() => agent.calls().length > 0);
  await app.call('jobs.cancel', { jobId: 'run' });
  expect(await running).toMatchObject({ complete: false, interfaces: [{ runs: 0 }] });
  expect(await app.call('scenarios.list', { agentId })).toMatchObject([{ outcome: 'skipped' }]);
});

test('a pattern that backtracks without end fails alone, and one that is malformed is not saved', async () => {
  const { app, agentId } = await withDemo();
  const matching = (...patterns) => [
    { text: `${'a'.repeat(60)}!`, expect: patterns.map((pattern) => ({ kind: 'matches', pattern })) },
  ];
  const { run } = await scenarioFor(app, agentId, matching('(a+)+$', 'a!$'));
  expect(failuresOf(await run())).toEqual([expect.stringContaining('did not finish')]);
  await expect(scenarioFor(app, agentId, matching('a', '('))).rejects.toThrow(
    /^Turn 1, expectation 2: Invalid regular/,
  );
});

test('an error finding fails a turn that expects none, until it is waived', async () => {
  const { app, agentId } = await withAgent((_, reply) =>
    reply.stream([{ message: { role: 'ROLE_AGENT', parts: [{ text: 'No id' }] } }]),
  );
  const { run } = await scenarioFor(app, agentId, [{ text: 'Go', expect: [{ kind: 'no-errors' }] }]);
  const { findings, interfaces } = await run();
  expect(interfaces[0].passed).toBe(0);
  for (const { rule } of findings) await app.call('qa.waive', { agentId, rule, reason: 'Known' });
  expect((await run()).interfaces[0].passed).toBe(1);
});

test('a variable set switches the address, and each address gets only its own secret', async () => {
  const security = securedBy([['bearer']]);
  const [staging, production] = [await startSecuredAgent(security), await startSecuredAgent(security)];
  const app = openApp();
  const own = await authFor(app, staging.url, { cardHeaders: { 'X-Card': 'staging-card-key' } });
  await own.save('bearer', 'staging-token');
  for (const [name, { url }] of Object.entries({ staging, production }))
    await app.call('variables.save', { name, values: { url, who: name } });
  const { run } = await scenarioFor(app, own.agentId, [{ text: 'Hi {{who}}', expect: [] }], {
    address: '{{url}}',
  });

  await expect(run()).rejects.toThrow('{{url}}');
  await run({ variableSet: 'staging' });
  await run({ variableSet: 'production' });
  await (await authFor(app, production.url)).save('bearer', 'production-token');
  await run({ variableSet: 'Production' });

  const sent = (agent) =>
    agent.calls().map(({ headers, json }) => [headers.authorization, json.params.message.parts[0].text]);
  expect(sent(staging)).toEqual([['Bearer staging-token', 'Hi staging']]);
  expect(sent(production)).toEqual([
    [undefined, 'Hi production'],
    ['Bearer production-token', 'Hi production'],
  ]);
  expect(JSON.stringify(production.requests)).not.toContain('staging');
  for (const url of ['see staging-token', 'https://pat:hunter2@example.test'])
    await expect(app.call('variables.save', { name: 'x', values: { url } })).rejects.toThrow(
      /credential|password/,
    );
});

test('the report has a failed scenario in every format, inert, and forgets it once it is edited', async () => {
  const hostile = '<img src=x onerror=alert(1)>';
  const { app, agentId } = await withAgent((_, reply) => reply.stream(answerIn(hostile)));
  const turns = [{ text: 'Go', expect: [{ kind: 'contains', text: '<script>' }] }];
  const { run, scenario, scenarioId } = await scenarioFor(app, agentId, turns, { name: hostile });
  await run();
  const report = (format) => app.call('qa.report', { agentId, format });

  const html = await report('html');
  expect(html).toMatch(/Failed.*1 failed scenario.*SHA-256.*0 of 1 passed.*POST http.*&lt;img/s);
  await app.call('workspace.prune', { olderThanDays: 0 });
  expect(await report('html')).toMatch(/^(?!.*POST http).*0 of 1 passed/s);
  expect(html).not.toMatch(/<img|<script/);
  expect(JSON.parse(await report('json'))).toMatchObject({ passed: false, results: [{ ok: false }] });
  expect(
    new XMLParser({ ignoreAttributes: false }).parse(await report('junit')).testsuites['@_failures'],
  ).toBe('1');
  expect(JSON.parse(await report('sarif')).runs[0].results).toContainEqual(
    expect.objectContaining({ ruleId: 'scenario-failed' }),
  );

  await app.call('scenarios.save', {
    agentId,
    scenarioId,
    scenario: { ...scenario, turns: [{ text: 'Go', expect: [] }] },
  });
  expect(await report('html')).toMatch(/1 scenario not run/);
});
