import { expect, it, vi } from 'vitest';
import { answerIn, events, sendJson } from '../../support/agents';
import { openApp } from '../../support/app';
import { asking, saying, startMember, startModel, teamSteps, toolCall } from '../../support/teams';

const key = 'sk-test-0123456789';

async function led(script, members = undefined, app = openApp()) {
  const steps = teamSteps(app);
  const model = await startModel(script);
  const agents = members ?? [await startMember('Stock agent'), await startMember('库存')];
  const team = await steps.save('lead', agents, { lead: model.lead, key: ` Bearer ${key} ` });
  const change = (lead, more = {}) =>
    app.call('teams.save', { teamId: team.id, team: { ...team, lead: { ...team.lead, ...lead } }, ...more });
  return { ...steps, app, model, agents, team, change };
}

const askStock = [toolCall('stock_agent_1', { message: 'lamps?' })];

it("gives the model each member's card as a tool, calls whom it picks, and returns its answer", async () => {
  const calls = [...askStock, toolCall('agent_2', { message: '台灯' })];
  const { run, team, model } = await led((step) => [calls, 'All in stock.'][step]);
  const { text, state, traceId } = await run(team);
  expect([state, text]).toEqual(['completed', 'All in stock.']);
  expect(model.requests[0].json.tools[1].function).toMatchObject({
    name: 'agent_2',
    description: expect.stringContaining('Repeats a message.'),
  });
  expect(model.requests[0].headers).toMatchObject({
    authorization: `Bearer ${key}`,
    traceparent: expect.stringContaining(traceId),
  });
  expect(model.results()).toEqual([
    { state: 'completed', text: 'Stock agent(lamps?)' },
    { state: 'completed', text: '库存(台灯)' },
  ]);
});

it('tells the model what is wrong with each bad call, and sends none of them', async () => {
  const bad = [
    toolCall('no such/tool', { message: 'x' }),
    toolCall('stock_agent_1', '{"message": "cut', 'same'),
    toolCall('stock_agent_1', { message: 7 }, 'same'),
    toolCall('stock_agent_1', { message: 'x', attach: ['hop9-1'] }, ''),
    null,
  ];
  const { run, team, model, agents } = await led((step) => [bad, askStock, 'Done.'][step]);
  expect((await run(team)).text).toBe('Done.');
  expect(model.results().map(({ error }) => error)).toEqual([
    expect.stringMatching(/no tool.*stock_agent_1, agent_2/),
    expect.stringContaining('not a JSON object'),
    expect.stringContaining('"message"'),
    expect.stringContaining('no attachment'),
    expect.stringContaining('no tool'),
    undefined,
  ]);
  const history = model.requests[1].json.messages[2].tool_calls;
  expect(new Set(history.map(({ id }) => id)).size).toBe(5);
  expect(history[1].function.arguments).toBe('{}');
  expect(agents[0].messages()).toHaveLength(1);
});

it('ends an endless loop at the limit on steps, and goes on only when that is raised', async () => {
  const { app, run, rested, team, model, agents, change } = await led(() => askStock);
  const { id, state, problem } = await run(team);
  expect([state, problem.code, model.requests.length, agents[0].messages().length]).toEqual([
    'failed',
    'limit',
    4,
    3,
  ]);
  expect(model.requests.map(({ json }) => json.tool_choice)).toEqual([
    undefined,
    undefined,
    undefined,
    'none',
  ]);
  for (const maxSteps of [4, 6]) {
    await change({ maxSteps });
    await app.call('teams.continue', { runId: id });
    await rested(id);
    expect(model.requests).toHaveLength(maxSteps);
  }
});

it('bounds the calls of one step, and what the model is given of cards and answers', async () => {
  const long = 'x'.repeat(200_000);
  const skills = Array.from({ length: 200 }, (_, id) => ({
    id: `s${id}`,
    name: 'Skill',
    description: long.slice(0, 5000),
    tags: [],
  }));
  const wordy = await startMember('A', (_, reply) => reply.stream(answerIn(long)), {
    description: long,
    skills,
  });
  const flood = Array.from({ length: 500 }, (_, id) => toolCall('a_1', { message: 'go' }, `c${id}`));
  const { run, team, model } = await led((step) => [flood, 'Done.'][step], [wordy]);
  expect((await run(team)).hops).toHaveLength(8);
  expect(model.requests[0].body.length).toBeLessThan(6000);
  expect(model.results()[0].text).toMatch(/^x{12000}… \[188000 more/);
  expect(model.results()[8].error).toContain('at most 8');
});

it('lets the model pass a file on by its id, and never shows it the bytes', async () => {
  const calls = [toolCall('stock_agent_1', { message: 'file', attach: ['request-1'] })];
  const { run, team, model, agents } = await led((step) => [calls, 'Done.'][step]);
  await run(team, [...saying('go'), { kind: 'file', name: 'a.bin', base64: 'c2VjcmV0cw==' }]);
  expect(agents[0].messages()[0].json.params.message.parts[1]).toMatchObject({ raw: 'c2VjcmV0cw==' });
  expect(model.requests[1].body).toContain('request-1');
  expect(model.requests[1].body).not.toContain('c2VjcmV0cw');
});

it('reports a failed task to the model, and holds the run for a question or a lost answer', async () => {
  const members = [
    await startMember('A', (_, reply) => reply.stream([events.task('failed', { message: 'Sold out' })])),
    await startMember('B', asking),
    await startMember('C', (_, reply) => reply.response.writeHead(504).end()),
  ];
  const calls = (...names) => names.map((name) => toolCall(name, { message: 'go' }));
  const { app, run, rested, team, model } = await led(
    (step) => [calls('a_1', 'b_2'), calls('c_3')][step],
    members,
  );
  const { id, state } = await run(team);
  expect([state, model.requests.length]).toEqual(['waiting', 1]);
  await app.call('teams.answer', { runId: id, hop: 1, parts: saying('S') });
  expect(await rested(id)).toMatchObject({
    state: 'interrupted',
    states: ['failed', 'completed', 'unknown'],
  });
  expect(model.results()).toEqual([
    { state: 'failed', text: 'Sold out' },
    { state: 'completed', text: 'size S' },
  ]);
});

it('retries a failed task after the lead has answered, and has only the answer written again', async () => {
  let tries = 0;
  const flaky = (_, reply) => reply.stream(++tries === 1 ? [events.task('failed')] : answerIn('Found'));
  const members = [await startMember('A', flaky), await startMember('B')];
  const calls = ['a_1', 'b_2'].map((name) => [toolCall(name, { message: 'go' })]);
  const { app, run, rested, team, model } = await led(
    (step) => calls[step] ?? `A has ${model.results()[0].state}.`,
    members,
  );
  const { id: runId, text } = await run(team);
  expect(text).toBe('A has failed.');
  await expect(app.call('teams.retry', { runId, hop: 1 })).rejects.toThrow('gone on');
  await app.call('teams.retry', { runId, hop: 0 });
  expect(await rested(runId)).toMatchObject({ state: 'completed', text: 'A has completed.' });
  expect(members.map((member) => member.messages().length)).toEqual([2, 1]);
  await expect(app.call('teams.retry', { runId, hop: 0 })).rejects.toThrow('gone on');
});

it.each([
  [(response) => sendJson(response, { error: { message: 'Bad key' } }, 401), 'HTTP 401. Bad key'],
  [(response) => response.end('<html>Hello</html>'), 'no chat completion'],
  [(response) => sendJson(response, { choices: [{ message: {} }] }), 'neither'],
  [
    (response) =>
      sendJson(response, { choices: [{ message: { content: 'Half' }, finish_reason: 'length' }] }),
    'tokens',
  ],
])(
  'names a failure of the model, and continues without calling a member again (%#)',
  async (failure, cause) => {
    let asked = 0;
    const { app, run, rested, team, agents } = await led((step, _, response) =>
      ++asked === 2 ? void failure(response) : [askStock, 'Done.'][step],
    );
    const { id, problem } = await run(team);
    expect(problem.message).toContain(cause);
    await app.call('teams.continue', { runId: id });
    expect([(await rested(id)).text, agents[0].messages().length]).toEqual(['Done.', 1]);
  },
);

it('cancels while the model is thinking', async () => {
  const { app, start, rested, team, model } = await led(() => undefined);
  const runId = await start(team);
  await vi.waitUntil(() => model.requests.length > 0);
  await app.call('teams.cancel', { runId });
  expect((await rested(runId)).state).toBe('canceled');
});

it('keeps the key from another origin, and removes it with the team', async () => {
  const { app, start, team, change } = await led(() => 'Done.');
  const other = await startModel(() => 'Done.');
  await change({ url: other.url });
  await expect(start(team)).rejects.toThrow(`does not go to ${other.url}`);
  expect(other.requests).toEqual([]);
  expect(await app.keychain.get(`team ${team.id}`)).toContain(key);
  await app.call('teams.remove', { teamId: team.id });
  expect(await app.keychain.get(`team ${team.id}`)).toBeFalsy();
});
