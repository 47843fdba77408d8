import { setTimeout as sleep } from 'node:timers/promises';
import { isSettled, isTerminal, type Message, type SendOptions, type TaskState } from '#shared/a2a/model';
import type { Operation } from '#shared/a2a/operation';
import { excerpt, formatDuration } from '#shared/format';
import type { Answer } from './answer';
import { halt, skip } from './ledger';
import type { Fixture, Trial } from './trial';

/** The messages and tasks that probes work with. */

const firstPollMs = 10;
const longestPollMs = 1000;

export const unknownId = (): string => crypto.randomUUID();

/** It does not wait unless told to, so that the run learns of each task that it makes and can cancel it. */
export function send(
  text: string,
  fields: Partial<Message> = {},
  options: SendOptions = {},
): Operation<'send'> {
  const message: Message = {
    messageId: unknownId(),
    role: 'user',
    parts: [{ kind: 'text', text }],
    ...fields,
  };
  return { name: 'send', message, options: { returnImmediately: true, ...options } };
}

export const waiting: SendOptions = { returnImmediately: false };

export function stream(text: string): Operation<'stream'> {
  return { ...send(text, {}, waiting), name: 'stream' };
}

/** The id of the task that a send made. */
export function taskIdOf({ reply, reader }: Answer): string {
  if (reader.event?.kind === 'message' || !reply.taskId)
    skip('The agent answers the prompt with a message, not a task.');
  return reply.taskId;
}

/** Polls, at once and then ever more slowly. Gives the last answer, also when time ran out. */
export async function poll(
  trial: Trial,
  taskId: string,
  isReached: (state: TaskState | undefined) => boolean,
  ms: number,
): Promise<Answer> {
  const deadline = performance.now() + ms;
  for (let pause = firstPollMs; ; pause = Math.min(pause * 1.5, longestPollMs)) {
    const answer = await trial.call({ name: 'get', taskId });
    if (!answer.ok || isReached(answer.state) || performance.now() + pause > deadline) return answer;
    await sleep(pause, undefined, { signal: trial.link.terms.signal }).catch(() => {});
  }
}

/** A slow agent breaks no rule. */
export function outOfPatience({ link }: Trial): never {
  link.stalls++;
  skip(
    `The task did not finish in ${formatDuration(link.terms.workMs)}. Allow more time, or use a quicker prompt.`,
  );
}

/** An agent may purge a finished task (§3.3.2), after which nothing more can be learnt of it. */
export const purged = 'The agent forgets a task once it has finished.';

/** Replicas that share no store lose a task too, but only on some reads. */
async function staysGone(trial: Trial, taskId: string): Promise<boolean> {
  const reads = await Promise.all([1, 2, 3, 4].map(() => trial.call({ name: 'get', taskId })));
  return reads.every(({ ok }) => !ok);
}

/** The task of a send, once the agent has nothing more to do for it. */
export async function settle(trial: Trial, sent: Answer): Promise<Answer> {
  if (isSettled(sent.state)) return sent;
  const taskId = taskIdOf(sent);
  const first = await trial.call({ name: 'get', taskId });
  const goesOn = first.ok && !isSettled(first.state);
  const answer = goesOn ? await poll(trial, taskId, isSettled, trial.link.terms.workMs) : first;
  if (goesOn && answer.reason === 'TASK_NOT_FOUND' && (await staysGone(trial, taskId))) skip(purged);
  if (!answer.ok) halt(`Getting a task that was just made gave ${answer.outcome}.`, answer);
  return isSettled(answer.state) ? answer : outOfPatience(trial);
}

/** No other message is sent until this one has been taken. */
export const firstSend: Fixture<Answer> = {
  owner: 'send-basic',
  async make(trial) {
    const answer = await trial.call(send(trial.prompts.usual));
    if (answer.ok) return answer;
    const { inputModes } = trial.card;
    if (
      answer.reason === 'CONTENT_TYPE_NOT_SUPPORTED' &&
      !inputModes.some((mode) => /^(text|\*)/i.test(mode))
    )
      skip('The agent takes no text, which is all that a prompt can be.');
    const said = excerpt(answer.reader.error?.message ?? '', 200);
    return halt(`A plain text message gave ${answer.outcome}${said && ` ("${said}")`}.`, answer);
  },
};

/** The first send, settled. Once it is there, a send that waits is known to end. */
export const firstResult: Fixture<Answer> = {
  owner: 'get-task',
  make: async (trial) => settle(trial, await trial.use(firstSend)),
};

/** Another send, for a probe that needs a task of its own. Whether sends work is not its question. */
export async function start(trial: Trial, operation: Operation<'send'>): Promise<Answer> {
  await trial.use(firstSend);
  const answer = await trial.call(operation);
  return answer.ok ? answer : skip(`The message that it needs gave ${answer.outcome}.`);
}

export const tooQuick = 'The task finished too soon. Give a long prompt that keeps the agent working.';

export async function startUnfinished(trial: Trial): Promise<string> {
  const sent = await start(trial, send(trial.prompts.long));
  const taskId = taskIdOf(sent);
  return isTerminal(sent.state) ? skip(tooQuick) : taskId;
}

/** For an answer that would be wrong only if the task were still going. */
export async function skipIfFinished(trial: Trial, taskId: string): Promise<void> {
  const { ok, state } = await trial.call({ name: 'get', taskId });
  if (!ok) skip('The task cannot be read back: see get-task.');
  if (isTerminal(state)) skip(tooQuick);
}
