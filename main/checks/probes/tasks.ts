import { isTerminal } from '#shared/a2a/model';
import { allVersions, since02 } from '#shared/a2a/rules/rule';
import type { Answer } from './answer';
import { skip } from './ledger';
import type { Probe } from './probe';
import type { Trial } from './trial';
import {
  firstResult,
  poll,
  purged,
  send,
  settle,
  skipIfFinished,
  start,
  startUnfinished,
  taskIdOf,
  tooQuick,
  unknownId,
} from './work';

function skipIfPurged(answer: Answer): Answer {
  return answer.reason === 'TASK_NOT_FOUND' ? skip(purged) : answer;
}

export const getTask: Probe = {
  id: 'get-task',
  level: 'error',
  spec: '§3.1.3, §3.2.4',
  versions: allVersions,
  effect: 'task',
  summary:
    'A task reads back the same at several history lengths. A history without the message sent is info.',
  async run(trial) {
    const settled = await trial.use(firstResult);
    const taskId = taskIdOf(settled);
    // Only 1.0 gives 0 a meaning.
    await trial.each(trial.isCurrent ? [undefined, 0, 1, 50] : [undefined, 1, 50], async (historyLength) => {
      const answer = skipIfPurged(await trial.call({ name: 'get', taskId, historyLength }));
      const { task } = answer;
      if (
        !trial.expect(
          task?.taskId === taskId,
          `Getting the task gave ${answer.ok ? 'another task' : answer.outcome}.`,
          answer,
        )
      )
        return;
      const history = task?.history ?? [];
      if (isTerminal(settled.state))
        trial.expect(
          answer.state === settled.state,
          `A ${settled.state} task reads back as ${answer.state}.`,
          answer,
        );
      if (historyLength === undefined) return;
      trial.expect(
        history.length <= historyLength,
        `The history is longer than the ${historyLength} asked for.`,
        answer,
      );
      // §3.7 lets an agent choose which messages it keeps.
      if (historyLength > 1 && history.length < historyLength)
        trial.expect(
          history.some(({ role }) => role === 'user'),
          'The history lacks the message that was sent.',
          answer,
          'info',
        );
    });
  },
};

async function resume(trial: Trial, taskId: string, contextId: string | undefined): Promise<Answer> {
  const reply = (context?: string) => trial.call(send(trial.prompts.usual, { taskId, contextId: context }));
  if (!trial.isCurrent) return reply(contextId);
  const inferred = await reply();
  if (inferred.ok) return inferred;
  const told = await reply(contextId);
  trial.expect(
    !told.ok,
    'A reply is taken only with a contextId, which must be inferred from the task.',
    inferred,
  );
  return told;
}

export const multiTurn: Probe = {
  id: 'multi-turn',
  level: 'error',
  spec: '§3.4.3',
  versions: since02,
  effect: 'task',
  summary: 'A task that asks for input resumes. On 1.0 its context is inferred, and a wrong one is refused.',
  async run(trial) {
    const { input, usual } = trial.prompts;
    const asksNothing = 'The agent did not ask for input. Give an input prompt that makes it ask.';
    if (input === usual && (await trial.use(firstResult)).state !== 'input-required') skip(asksNothing);
    const asked = await settle(trial, await start(trial, send(input)));
    if (asked.state !== 'input-required') skip(asksNothing);
    const taskId = taskIdOf(asked);
    const { contextId } = asked.reply;
    if (trial.isCurrent) {
      const wrong = await trial.call(send(usual, { taskId, contextId: unknownId() }), {
        odd: 'Another context',
      });
      if (!trial.expect(!wrong.ok, "A reply with another context than its task's was taken.", wrong)) return;
    }
    const resumed = await resume(trial, taskId, contextId);
    if (resumed.reason === 'INVALID_PARAMS')
      skip('The agent did not take the prompt as a reply to its question.');
    if (!trial.expect(resumed.ok, `A reply to a task that waits for input gave ${resumed.outcome}.`, resumed))
      return;
    const { taskId: resumedId = taskId, contextId: resumedContext = contextId } = resumed.reply;
    trial.expect(resumedId === taskId, 'A reply to a waiting task began another task.', resumed);
    trial.expect(resumedContext === contextId, 'A reply to a waiting task changed its context.', resumed);
  },
};

export const terminalRefuses: Probe = {
  id: 'terminal-refuses',
  level: 'error',
  spec: '§3.1.1, §3.1.5, §3.1.6; 0.3§7.1',
  versions: since02,
  effect: 'task',
  summary:
    'A finished task refuses a message, a cancel and, on 1.0, a subscription, each with the right error.',
  async run(trial) {
    const first = await trial.use(firstResult);
    taskIdOf(first);
    if (!isTerminal(first.state)) skip('The prompt does not lead to a finished task.');
    // A task of its own, since a lax agent would change the one that other probes read.
    const own = await settle(trial, await start(trial, send(trial.prompts.usual)));
    if (!isTerminal(own.state) || own.state === 'canceled')
      skip('The prompt does not lead to a finished task.');
    const taskId = taskIdOf(own);
    if (trial.isCurrent && trial.card.capabilities.streaming) {
      await trial.parts(async () => {
        const leave = new AbortController();
        const request = { leave: leave.signal, onEvent: () => leave.abort() };
        const answer = skipIfPurged(await trial.call({ name: 'subscribe', taskId }, request));
        trial.expectError(answer, 'Subscribing to a finished task', ['UNSUPPORTED_OPERATION']);
      });
    }
    await trial.parts(async () => {
      const answer = skipIfPurged(await trial.call({ name: 'cancel', taskId }));
      trial.expectError(answer, 'Cancelling a finished task', ['TASK_NOT_CANCELABLE']);
    });
    const { contextId } = own.reply;
    const answer = skipIfPurged(await trial.call(send(trial.prompts.usual, { taskId, contextId })));
    const what = 'A message to a finished task';
    if (trial.isCurrent) trial.expectError(answer, what, ['UNSUPPORTED_OPERATION']);
    else trial.expect(!answer.ok, `${what} gave ${answer.outcome}, not an error.`, answer);
  },
};

export const cancelRunning: Probe = {
  id: 'cancel-running',
  level: 'error',
  spec: '§3.1.5, §3.3.1',
  versions: allVersions,
  effect: 'task',
  summary:
    'Cancelling gives the updated task or not-cancelable, and a repeat changes nothing. Unsupported-operation is a warning.',
  async run(trial) {
    const taskId = await startUnfinished(trial);
    const first = await trial.call({ name: 'cancel', taskId });
    if (!first.ok) {
      await skipIfFinished(trial, taskId);
      const level = first.reason === 'UNSUPPORTED_OPERATION' ? 'warning' : 'error';
      return void trial.expectError(
        first,
        'Refusing to cancel a running task',
        ['TASK_NOT_CANCELABLE'],
        level,
      );
    }
    if (!trial.expect(first.task?.taskId === taskId, 'Cancelling did not give the task back.', first)) return;
    const ended = isTerminal(first.state)
      ? first
      : await poll(trial, taskId, isTerminal, trial.link.terms.readMs);
    if (!isTerminal(ended.state)) skip('The task went on. An agent need not succeed in cancelling one.');
    if (ended.state !== 'canceled') skip(tooQuick);

    const again = await trial.call({ name: 'cancel', taskId });
    const isHarmless = again.state === 'canceled' || again.is('TASK_NOT_CANCELABLE', 'TASK_NOT_FOUND');
    trial.expect(
      isHarmless,
      `Cancelling again gave ${again.ok ? `the state ${again.state}` : again.outcome}.`,
      again,
    );
    const stored = await trial.call({ name: 'get', taskId });
    if (stored.ok)
      trial.expect(stored.state === 'canceled', `A canceled task reads back as ${stored.state}.`, stored);
  },
};
