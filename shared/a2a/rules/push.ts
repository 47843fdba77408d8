import { isObject } from '../../json';
import { field, outline } from './outline';
import { shapeNames } from './results';
import type { Fault, PushCall, ReplyRule } from './rule';

function judgeBody({ version, payload, taskId }: PushCall): Fault | undefined {
  const json = payload?.json;
  if (!isObject(json)) return { message: 'The body is not a JSON object.' };
  if ('jsonrpc' in json)
    return { message: 'The body has a JSON-RPC envelope.', pointer: '', fix: 'Send the event alone.' };

  const isCurrent = version === '1.0';
  const { nodes, wrappers, shape } = outline(json, '', isCurrent ? '1.0' : '0.3-rpc', 'event');
  const [top] = nodes;
  const fix = isCurrent
    ? 'Send one of task, message, statusUpdate and artifactUpdate, as in a stream.'
    : 'Send the task.';
  if (top && isCurrent !== (shape === '1.0')) {
    return {
      message: `The body is written as ${shapeNames[shape]}, but the config was made on ${version}.`,
      pointer: '',
      fix,
    };
  }
  if (!top || (isCurrent && wrappers.length !== 1))
    return { message: 'The body is not one event.', pointer: '', fix };

  const key = top.kind === 'task' ? 'id' : 'taskId';
  const id = field(top.json, key);
  if (!taskId || id === taskId || (!id && top.kind === 'message')) return undefined;
  return {
    message: 'The body is not about the task that the config was made for.',
    pointer: `${top.pointer}/${key}`,
  };
}

export const pushPayload: ReplyRule = {
  id: 'push-payload',
  level: 'error',
  spec: '§4.3.3',
  versions: ['1.0', '0.3'],
  summary: "A webhook call has this version's body, the right task and the configured credentials.",
  needs: 'the push receiver gets a call',
  delivery(call) {
    const faults = [judgeBody(call)];
    if (call.credentials === 'missing' || call.credentials === 'wrong') {
      faults.push({
        message: `The call's credentials are ${call.credentials}.`,
        fix: "Send the config's authentication as Authorization: {scheme} {credentials}.",
      });
    }
    return faults.filter((fault) => fault !== undefined);
  },
};
