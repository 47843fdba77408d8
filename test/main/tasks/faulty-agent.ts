import fc from 'fast-check';
import { cardFor, legacyCardFor, startAgent } from '../../support/agents';

/** Few and short, so that a doubled or a skipped chunk often looks like good text. */
const words = ['a', 'a', 'aa', 'ab ', '世界', '🌍', '\n', '"'];

/** The same numbers below each bound, for the same seed. */
function dice(seed) {
  const rolls = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 400 });
  return (bound) => rolls.pop() % bound;
}

function shapes(version, { id, messageId }) {
  const isV1 = version === '1.0';
  const ids = { taskId: id, contextId: `context-${id}` };
  const status = (state) => ({ state: isV1 ? `TASK_STATE_${state.toUpperCase()}` : state });
  const parts = (texts) => texts.map((text) => (isV1 ? { text } : { kind: 'text', text }));
  const event = (key, kind, body) => (isV1 ? { [key]: body } : { kind, ...body });
  const bare = (state, texts) => ({
    id,
    contextId: ids.contextId,
    status: status(state),
    artifacts: texts.length > 0 ? [{ artifactId: 'answer', parts: parts(texts) }] : [],
    history: [{ messageId, role: isV1 ? 'ROLE_USER' : 'user', parts: parts(['Go']) }],
  });
  return {
    bare,
    task: (state, texts) => event('task', 'task', bare(state, texts)),
    end: (state) => event('statusUpdate', 'status-update', { ...ids, status: status(state), final: true }),
    chunk: (text, append) =>
      event('artifactUpdate', 'artifact-update', {
        ...ids,
        append,
        artifact: { artifactId: 'answer', parts: parts([text]) },
      }),
  };
}

/**
 * Its tasks always run to their end, but every stream is cut at a random byte, its snapshots may lag, and its
 * subscriptions may skip or repeat chunks. The text of a message is the seed of what befalls it. `onCut` may
 * return a promise, to do something else first.
 */
export async function startFaultyAgent(version, onCut = (_task, _stream): unknown => undefined) {
  const tasks = new Map();
  const sends = [];

  function begin({ messageId, parts: [{ text }] }) {
    const seed = Number(text);
    const roll = dice(seed);
    const chunks = Array.from({ length: 2 + roll(10) }, () => words[roll(words.length)]);
    const ending = ['completed', 'completed', 'failed', 'canceled'][roll(4)];
    const task = { id: `task-${seed}`, messageId, seed, roll, chunks, ending, done: 0, namedItself: false };
    sends.push(seed);
    tasks.set(task.id, task);
    return task;
  }

  const isOver = (task) => task.done >= task.chunks.length;
  const stateOf = (task) => (isOver(task) ? task.ending : 'working');
  const lagging = (task) =>
    task.chunks.slice(0, isOver(task) ? undefined : Math.max(task.done - task.roll(3), 0));

  async function cutStream(task, reply, stream, opening, from) {
    const { chunk, end } = shapes(version, task);
    const rest = task.chunks.slice(from).map((text, index) => chunk(text, from + index > 0));
    const frames = [...opening, ...rest, end(task.ending)].map((result) => Buffer.from(reply.frame(result)));
    const whole = Buffer.concat(frames);
    const sent = whole.subarray(0, task.roll(whole.length));
    task.namedItself ||= sent.length >= frames[0].length - '\n\n'.length;
    task.done = Math.max(task.done, from + sent.toString().split('\n\n').length - 1 - opening.length);
    reply.response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    await new Promise((resolve) => reply.response.write(sent, resolve));
    await onCut(task, stream);
    if (task.roll(2)) reply.response.end();
    else reply.response.socket?.end();
  }

  function script({ json: { method, params } }, reply) {
    if (params.message) {
      const task = begin(params.message);
      return cutStream(task, reply, 'send', [shapes(version, task).task('working', [])], 0);
    }
    if (method === 'ListTasks') {
      const all = [...tasks.values()].reverse().map((task) => shapes(version, task).bare(stateOf(task), []));
      const from = Number(params.pageToken ?? 0);
      return reply.result({
        tasks: all.slice(from, from + 20),
        nextPageToken: all[from + 20] ? `${from + 20}` : '',
      });
    }
    const task = tasks.get(params.id);
    const shape = shapes(version, task);
    if (!/subscribe/i.test(method)) {
      reply.result(shape.bare(stateOf(task), lagging(task)));
      task.done += 1;
      return;
    }
    if (isOver(task)) return reply.error(-32004, 'The task has ended');
    // Before 1.0 a subscription need not open with the task.
    const opening = version === '1.0' ? [shape.task('working', lagging(task))] : [];
    return cutStream(task, reply, 'subscription', opening, Math.max(task.done - task.roll(2), 0));
  }

  const card = (url) =>
    (version === '1.0' ? cardFor : legacyCardFor)(`${url}/rpc`, { name: `Faulty ${version}` });
  return { ...(await startAgent(script, { card })), version, tasks, sends };
}
