import type { CallResult } from '#main/a2a/client';
import { supports } from '#shared/a2a/codecs/index';
import { isInterrupted, type Task } from '#shared/a2a/model';
import type { Operation } from '#shared/a2a/operation';
import { protocolLabel } from '#shared/a2a/protocol';
import { readTaskPage } from '#shared/a2a/results';
import type { Turn } from '#shared/api/chat';
import type { Problem } from '#shared/problem';

type Ask = (operation: Operation) => Promise<CallResult>;

const searched = { pages: 10, pageSize: 100, historyLength: 100 };

function notFound(message: string): Problem {
  const hint = 'The message may or may not have arrived. Ask again later, or settle it by hand.';
  return { code: 'not-found', message, hint };
}

/** The task that the message was addressed to. In 0.1 that includes a new one, which the client names. */
export function presumedTaskId({ message, endpoint }: Turn): string | undefined {
  return message.taskId ?? (endpoint.version === '0.1' ? message.messageId : undefined);
}

function holdsMessage({ history }: Task, { message }: Turn): boolean {
  return history.some(({ messageId }) => messageId === message.messageId);
}

/** That a task exists does not prove that it got the message which was to continue it. */
function tookMessage(task: Task, turn: Turn): boolean {
  if (!turn.message.taskId) return true;
  const namesMessages = task.history.some(({ role, messageId }) => role === 'user' && messageId);
  return namesMessages ? holdsMessage(task, turn) : !isInterrupted(task.status.state);
}

async function search(turn: Turn, ask: Ask): Promise<string | Problem> {
  const { pages, ...size } = searched;
  let pageToken: string | undefined;
  for (let page = 0; page < pages; page++) {
    const filter = { ...size, contextId: turn.message.contextId, pageToken };
    const { reader, problem } = await ask({ name: 'list', filter });
    if (problem)
      return { ...problem, message: `The agent's tasks could not be searched. ${problem.message}` };
    const { tasks, nextPageToken } = readTaskPage(reader.result, turn.endpoint);
    const taskId = tasks.find((task) => holdsMessage(task, turn))?.taskId;
    if (taskId) return taskId;
    pageToken = nextPageToken;
    if (!pageToken) break;
  }
  return notFound('None of the tasks that the agent lists holds this message.');
}

/** The id of the task that got a message whose answer never named one, or why it cannot be found. */
export async function locateTask(turn: Turn, ask: Ask): Promise<string | Problem> {
  const taskId = presumedTaskId(turn);
  if (!taskId) {
    if (supports(turn.endpoint, 'list')) return search(turn, ask);
    return notFound(`No task id arrived, and ${protocolLabel(turn.endpoint)} has no way to look for a task.`);
  }
  const { reader, problem } = await ask({ name: 'get', taskId, historyLength: searched.historyLength });
  if (problem) return problem;
  const isTaken = reader.event?.kind === 'task' && tookMessage(reader.event, turn);
  return isTaken ? taskId : notFound('The task shows no sign of this message.');
}
