import { events, startAgent } from '../../support/agents';
import { openApp } from '../../support/app';

export const page = { offset: 0, limit: 100 };
export const holding = (state, text, fields = {}) =>
  events.task(state, { artifacts: [{ artifactId: 'answer', parts: [{ text }] }], ...fields });

/** Each method has a list of answers, of which the last is repeated. A list in it is a stream. */
export async function scripted(answers, options?) {
  const agent = await startAgent(({ json }, reply) => {
    const queue = answers[json.method] ?? [(to) => to.error(-32601, 'No such method')];
    const answer = queue.length > 1 ? queue.shift() : queue[0];
    if (typeof answer === 'function') return answer(reply, json.params);
    return Array.isArray(answer) ? reply.stream(answer) : reply.result(answer);
  }, options);
  return { ...agent, methods: () => agent.calls().map(({ json }) => json.method) };
}

export async function setUp(answers, options?) {
  const app = openApp();
  const agent = await scripted(answers, options);
  const { id: agentId } = await app.add(agent.url);
  const unfinished = async () => (await app.call('tasks.known', { unfinished: true, ...page })).items;
  return { app, agent, agentId, unfinished };
}
