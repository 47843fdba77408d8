import { asString, isObject, type JsonObject } from '../../json';
import { Failure, fail } from '../../problem';
import type { AgentEvent, Part } from '../model';
import type { Send } from '../operation';
import { readState } from '../read';
import type { Codec } from './codec';

function sendParams({ message, options }: Send): JsonObject {
  const [part, ...more] = message.parts;
  if (!part || part.kind === 'file' || more.length > 0) {
    fail('invalid-input', 'A gateway takes one input: either text or JSON data, and no files.');
  }
  if (!options.targetAgentId) {
    throw new Failure({
      code: 'invalid-input',
      message: 'A gateway needs a target agent.',
      hint: "Under the message's Options, give the name of its service in Nacos.",
      cliHint: 'Give the name of its service in Nacos with --target-agent.',
    });
  }
  return { targetAgentId: options.targetAgentId, input: part.kind === 'text' ? part.text : part.data };
}

// Gateways do not document which of the two names they read.
const byTask = ({ taskId }: { taskId: string }) => ({ id: taskId, taskId });

/** Beyond `taskId` and `status` nothing is agreed, so the rest of a result is its data. */
function readEvent(result: unknown): AgentEvent | undefined {
  if (!isObject(result) || typeof result.status !== 'string') return undefined;
  const { taskId, status, ...data } = result;
  const answer = asString(data.result) ?? asString(data.output);
  const parts: Part[] = answer ? [{ kind: 'text', text: answer }] : [];
  // With no field but the answer, the data would only repeat it.
  if (Object.keys(data).length > parts.length) parts.push({ kind: 'data', data });
  return {
    kind: 'task',
    taskId: taskId === undefined || taskId === null ? asString(data.id) : String(taskId),
    status: { state: readState(status) },
    artifacts: parts.length > 0 ? [{ id: 'result', parts }] : [],
    history: [],
  };
}

/** The hand-written Spring controllers that register in Nacos. They follow no released version. */
export const gateway: Codec = {
  operations: {
    send: { method: 'tasks/send', params: sendParams },
    get: { method: 'tasks/get', params: byTask },
    cancel: { method: 'tasks/cancel', params: byTask },
  },
  omits: ({ message, options }) => [
    Boolean(message.metadata ?? options.metadata) && 'metadata',
    Boolean(options.pushConfig) && 'push notifications',
  ],
  readEvent,
};
