import { expect, vi } from 'vitest';
import { textOf } from '#shared/a2a/model';
import { answerIn, cardFor, events, sendJson, startAgent, startServer } from './agents';

export const said = ({ json }) => json.params.message.parts[0].text;
export const saying = (text) => [{ kind: 'text', text }];

/** An agent under this name. By default it answers `Name(what it was sent)`. */
export async function startMember(name, script = undefined, card = {}) {
  const echo = (request, reply) => reply.stream(answerIn(`${name}(`, said(request), ')'));
  const agent = await startAgent(script ?? echo, {
    card: (origin) => cardFor(`${origin}/rpc`, { name, ...card }),
  });
  const named = (pattern) => agent.calls().filter(({ json }) => pattern.test(json.method));
  return { ...agent, messages: () => named(/^Send/), cancels: () => named(/^Cancel/) };
}

/** Works until it is told to cancel. Asked for its task, it has finished. */
export function endless({ json }, reply) {
  if (json.method === 'CancelTask') return reply.result(events.task('canceled').task);
  if (json.method !== 'GetTask') return reply.emit(events.task('working'));
  const artifacts = [{ artifactId: 'answer', parts: [{ text: 'late' }] }];
  reply.result(events.task('completed', { artifacts }).task);
}

export function asking(request, reply) {
  if (/^(Cancel|Get)Task$/.test(request.json.method)) return reply.result(events.task('canceled').task);
  if (request.json.params.message.taskId) return reply.stream(answerIn(`size ${said(request)}`));
  reply.stream([events.task('working'), events.status('input-required', 'Which size?')]);
}

export const toolCall = (name, given, id = `id-${name}`) => ({
  id,
  type: 'function',
  function: { name, arguments: typeof given === 'string' ? given : JSON.stringify(given) },
});

/** An OpenAI-compatible server. The script gives a text or tool calls, or answers the response itself. */
export async function startModel(script) {
  const server = await startServer((request, response) => {
    if (request.path !== '/v1/chat/completions')
      return sendJson(response, { error: { message: 'No route' } }, 404);
    const step = request.json.messages.filter(({ role }) => role === 'assistant').length;
    const given = script(step, request, response);
    if (!given) return;
    const message = typeof given === 'string' ? { content: given } : { content: null, tool_calls: given };
    sendJson(response, { choices: [{ message: { role: 'assistant', ...message } }] });
  });
  const results = () =>
    server.requests
      .at(-1)
      .json.messages.filter(({ role }) => role === 'tool')
      .map(({ content }) => JSON.parse(content));
  return { ...server, results, lead: { url: server.url, model: 'scripted', instruction: '', maxSteps: 4 } };
}

export function teamSteps(app) {
  const when = (runId, isReady = (run) => run.state !== 'running') =>
    vi.waitUntil(
      async () => {
        const run = await app.call('teams.getRun', { runId });
        return isReady(run) && run;
      },
      { interval: 10 },
    );

  async function rested(runId) {
    const run = await when(runId);
    const result = await app.call('teams.result', { runId });
    return { ...run, result, text: textOf(result), states: run.hops.map(({ state }) => state) };
  }

  async function save(mode, agents, { key = undefined, instructions = [], ...fields } = {}) {
    const members = [];
    for (const [index, { url }] of agents.entries())
      members.push({ agentId: (await app.add(url)).id, instruction: instructions[index] ?? '' });
    return app.call('teams.save', { team: { name: 'Crew', mode, members, request: 'go', ...fields }, key });
  }

  const start = async ({ id }, parts = undefined) => (await app.call('teams.run', { teamId: id, parts })).id;
  return {
    when,
    rested,
    save,
    start,
    run: async (team, parts = undefined) => rested(await start(team, parts)),
  };
}

/** The order example, with its mocks registered in Nacos and found there, and a second stock replica. */
export async function expectReplicasToShareOrders({ app, registryId, scan }, register) {
  const { run } = teamSteps(app);
  const example = await app.call('teams.addExample', { example: 'order' });
  const [order, stock] = await Promise.all(
    example.members.map(({ mockId }) => app.call('mocks.get', { mockId })),
  );
  const replica = await app.call('mocks.create', { cardText: JSON.stringify(stock.card) });
  const urls = [];
  for (const [{ id: mockId }, { settings }, service] of [
    [order, order, 'order'],
    [stock, stock, 'stock'],
    [replica, stock, 'stock'],
  ]) {
    const changes = { replies: settings.replies, nacos: { registryId, register, service } };
    await app.call('mocks.configure', { mockId, changes });
    urls.push((await app.call('mocks.start', { mockId })).url);
  }
  const entries = await vi.waitFor(
    async () => {
      const found = await scan();
      expect(found.map(({ instances }) => instances.length)).toEqual([1, 2]);
      return found;
    },
    { interval: 250 },
  );
  const { agentIds } = await app.call('registries.add', { keys: entries.map(({ key }) => key) });
  const members = agentIds.map((agentId) => ({ agentId, instruction: '' }));
  const team = await app.call('teams.save', { team: { ...example, name: 'Through Nacos', members } });

  const served = [];
  for (const item of ['lamps', 'desks', 'chairs', 'pens']) {
    const { text, result } = await run(team, saying(item));
    expect(text).toContain(`reserved for order A-1042: ${item}`);
    served.push(result[1].data.replica);
  }
  const ports = urls.slice(1).map((url) => Number(new URL(url).port));
  expect(served.toSorted()).toEqual([...ports, ...ports].toSorted());
}
