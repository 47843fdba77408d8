import { asObject, isObject } from '../../json';
import { type OperationName, operationTraits } from '../operation';
import { protocolLabel } from '../protocol';
import { type EventKind, eventKinds, isProto, kindNames, type Outline, type Shape, shapeOf } from './outline';
import { allVersions, pass, type ReplyRule, type Verdict } from './rule';

export const shapeNames: Record<Shape, string> = {
  '1.0': '1.0',
  '0.3-rpc': '0.3 JSON-RPC (kind tags)',
  '0.3-proto': '0.3 ProtoJSON (content for parts)',
  '0.1': '0.1 (type tags)',
};

const allowedEvents: Partial<Record<OperationName, readonly EventKind[]>> = {
  send: ['task', 'message'],
  stream: eventKinds,
  subscribe: eventKinds,
  get: ['task'],
  cancel: ['task'],
};

function judgeEvent({ nodes: [top], wrappers, pointer, shape }: Outline, name: OperationName): Verdict {
  if (!top) return { message: 'The result is not a task, a message or an update.', pointer };
  if (wrappers.length > 1) {
    return {
      message: `The result holds ${wrappers.join(' and ')} at once.`,
      pointer,
      fix: 'Send one in each result.',
    };
  }
  const subject = kindNames[top.kind];
  if (!allowedEvents[name]?.some((kind) => kind === top.kind)) {
    return { message: `${subject} is no answer to a request to ${operationTraits[name].action}.`, pointer };
  }
  const needsWrapper = isProto(shape) && name !== 'get' && name !== 'cancel';
  if (needsWrapper === (wrappers.length === 1)) return pass;
  return needsWrapper
    ? { message: `${subject} comes bare.`, pointer, fix: `Wrap it: {"${top.kind}": …}.` }
    : { message: `${subject} comes wrapped.`, pointer, fix: 'Make it the result itself.' };
}

/** What the result should have been, if it is not. ProtoJSON leaves out an empty list. */
function missedResult({ json, shape }: Outline, name: OperationName): string | false {
  const result = asObject(json);
  const lists = (key: string) => result && (Array.isArray(result[key]) || !(key in result));
  if (name === 'list') return !lists('tasks') && 'an object with a list of tasks';
  if (name === 'extendedCard') return typeof result?.name !== 'string' && 'an Agent Card';
  if (name === 'deletePush') return false;
  if (name === 'listPush') {
    return isProto(shape)
      ? !lists('configs') && 'an object with a list of configs'
      : !Array.isArray(json) && 'a list';
  }
  if (shape === '1.0') return typeof result?.url !== 'string' && 'a push config with its url';
  return !isObject(result?.pushNotificationConfig) && 'an object with a pushNotificationConfig';
}

export const resultShape: ReplyRule = {
  id: 'result-shape',
  level: 'error',
  spec: '§3.1, §3.2.3',
  versions: allVersions,
  summary: 'The result suits the operation, and a wrapper holds one member.',
  needs: 'a call succeeds',
  watch: ({ endpoint, operation }, progress) =>
    operation && {
      result(outline) {
        if (outline.shape !== shapeOf(endpoint)) return undefined;
        if (operationTraits[operation.name].yieldsEvents) return judgeEvent(outline, operation.name);
        const missed = missedResult(outline, operation.name);
        return missed ? { message: `The result is not ${missed}.`, pointer: outline.pointer } : pass;
      },
      end({ problem }) {
        const isEmpty = progress.payloads === 0 && !problem && !progress.refused;
        // Before 1.0, a subscription need not open with the task, so it may have nothing to say.
        const mayBeEmpty =
          operation.name === 'deletePush' || (operation.name === 'subscribe' && endpoint.version !== '1.0');
        return isEmpty && !mayBeEmpty ? { message: 'The reply is empty.' } : undefined;
      },
    },
};

export const dialectMatch: ReplyRule = {
  id: 'dialect-match',
  level: 'error',
  spec: '§3.6.2, §A.2.1',
  versions: allVersions,
  summary:
    'The payload is in the version that was asked for. If not, the other rules judge it as the version it is in.',
  needs: 'a result holds a task, a message or an update',
  watch: ({ endpoint }) => ({
    result({ nodes, shape, pointer }) {
      if (nodes.length === 0) return undefined;
      if (shape === shapeOf(endpoint)) return pass;
      return {
        message: `The call was ${protocolLabel(endpoint)}, but the reply is written as ${shapeNames[shape]}.`,
        pointer,
        fix: 'Answer in the version that was asked for, or correct the version in the card.',
      };
    },
  }),
};
