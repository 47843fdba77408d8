import { excerpt } from '../../format';
import { asArray, asObject } from '../../json';
import { type Artifact, isSettled, isTerminal } from '../model';
import { type Operation, taskIdOf } from '../operation';
import { field } from './outline';
import { type Fault, only10, pass, type ReplyRule, since02 } from './rule';

const sendOf = (operation?: Operation) => (operation && 'message' in operation ? operation : undefined);

export const idsStable: ReplyRule = {
  id: 'ids-stable',
  level: 'error',
  spec: '§3.4.1–3.4.3',
  versions: since02,
  summary:
    'Task and context ids match the request and earlier answers. A new task does not take the id of the last one, or of one it refers to.',
  needs: 'an event has an id',
  watch({ operation, earlier }) {
    const sent = sendOf(operation)?.message;
    const asked = { taskId: taskIdOf(operation), contextId: sent?.contextId };
    const remembered = asked.taskId === earlier?.taskId ? earlier?.contextId : undefined;
    const known = { ...asked, contextId: asked.contextId ?? remembered };
    const taken = [...(sent?.referenceTaskIds ?? []), isTerminal(earlier?.state) && earlier?.taskId];
    return {
      event(event, pointer) {
        if (!event.taskId && !event.contextId) return undefined;
        const faults: Fault[] = [];
        if (!known.taskId && event.kind === 'task' && taken.includes(event.taskId ?? '')) {
          faults.push({ message: 'The new task has the id of an earlier one.', pointer: `${pointer}/id` });
        }
        for (const name of ['taskId', 'contextId'] as const) {
          known[name] ||= event[name];
          if (!event[name] || event[name] === known[name]) continue;
          const source = asked[name] ? 'the request' : 'an earlier event';
          faults.push({
            message: `The ${name} is not that of ${source}.`,
            pointer: `${pointer}/${name === 'taskId' && event.kind === 'task' ? 'id' : name}`,
            fix: 'Keep both ids for the life of a task. Refuse an id that you cannot accept.',
          });
        }
        return faults;
      },
    };
  },
};

export const terminalFinal: ReplyRule = {
  id: 'terminal-final',
  level: 'error',
  spec: '§3.1.1, §4.1.3',
  versions: since02,
  summary: 'A task never leaves a terminal state.',
  needs: 'a task reaches a terminal state',
  watch: (_call, progress) => ({
    event(event, pointer) {
      if (!('status' in event)) return undefined;
      const { state } = event.status;
      if (!isTerminal(progress.state)) return isTerminal(state) ? pass : undefined;
      if (state === progress.state || state === 'unknown') return pass;
      return {
        message: `The task went from ${progress.state} to ${state}.`,
        pointer: `${pointer}/status/state`,
        fix: 'Start a new task in the same context for further work.',
      };
    },
  }),
};

export const blockingResult: ReplyRule = {
  id: 'blocking-result',
  level: 'error',
  spec: '§3.2.2',
  versions: only10,
  summary: 'A send that waits returns a terminal or interrupted task.',
  needs: 'a plain send that waits returns a task',
  watch({ operation }) {
    if (operation?.name !== 'send' || operation.options.returnImmediately) return undefined;
    return {
      event(event, pointer) {
        if (event.kind !== 'task' || event.status.state === 'unknown') return undefined;
        if (isSettled(event.status.state)) return pass;
        return {
          message: `The send returned a task that is still ${event.status.state}.`,
          pointer: `${pointer}/status/state`,
          fix: 'Wait until the task ends or needs input, unless the request has returnImmediately.',
        };
      },
    };
  },
};

function historyLengthOf(operation: Operation | undefined): number | undefined {
  if (operation?.name === 'get') return operation.historyLength;
  return operation?.name === 'list'
    ? operation.filter.historyLength
    : sendOf(operation)?.options.historyLength;
}

export const historyLimit: ReplyRule = {
  id: 'history-limit',
  level: 'error',
  spec: '§3.2.4',
  versions: since02,
  summary: 'History fits `historyLength`. History at a length of 0, or out of order, is a warning.',
  needs: 'a request with `historyLength` returns a task',
  watch({ endpoint, operation }) {
    const asked = historyLengthOf(operation);
    // Before 1.0, a length of 0 meant no limit.
    const limit = asked === 0 && endpoint.version !== '1.0' ? undefined : asked;
    const sentId = sendOf(operation)?.message.messageId;
    return {
      node({ kind, json, pointer: task }) {
        if (kind !== 'task') return undefined;
        const history = asArray(json.history).map((message) => asObject(message) ?? {});
        const pointer = `${task}/history`;
        if (limit !== undefined && history.length > limit) {
          const message = `The history is longer than the historyLength of ${limit}.`;
          return { level: limit === 0 ? 'warning' : 'error', message, pointer };
        }
        // Messages carry no time, but the one just sent is known to be the user's latest.
        const ids = history
          .filter(({ role }) => role === 'user' || role === 'ROLE_USER')
          .map((each) => field(each, 'messageId'));
        if (sentId && ids.includes(sentId) && ids.at(-1) !== sentId) {
          return {
            level: 'warning',
            message: 'The history is out of order.',
            pointer,
            fix: 'List the oldest message first.',
          };
        }
        return limit === undefined ? undefined : pass;
      },
    };
  },
};

export const authRequiredState: ReplyRule = {
  id: 'auth-required-state',
  level: 'warning',
  spec: '§7.6.1',
  versions: since02,
  summary: 'The state comes with an explanation. That is a MUST, unless the details were agreed elsewhere.',
  needs: 'a task asks for authorization',
  watch: () => ({
    event(event, pointer) {
      if (!('status' in event) || event.status.state !== 'auth-required') return undefined;
      if (event.status.message) return pass;
      return {
        message: 'The task asks for authorization, and does not say for what.',
        pointer: `${pointer}/status`,
        fix: 'Add a status message that says what is needed and where to get it.',
      };
    },
  }),
};

export function isAccepted(mediaType: string, accepted: string[]): boolean {
  const bare = (type: string) => type.replace(/;.*/, '').trim().toLowerCase();
  const type = bare(mediaType);
  return accepted.map(bare).some((mode) => [type, '*/*', type.replace(/\/.*/, '/*')].includes(mode));
}

export const outputPlacement: ReplyRule = {
  id: 'output-placement',
  level: 'warning',
  spec: '§3.7, §3.2.2',
  versions: only10,
  summary: "A completed task's output is in artifacts, of a media type that the request accepts.",
  needs: 'a task completes with output',
  watch({ operation }) {
    const accepted = sendOf(operation)?.options.acceptedOutputModes ?? [];
    // A stream that joins a task midway may have missed its artifacts.
    let hasArtifacts = false;
    let seesAll = !sendOf(operation)?.message.taskId && operation?.name !== 'subscribe';
    const unaccepted = ({ parts }: Artifact, pointer: string): Fault[] =>
      parts.flatMap(({ mediaType }, at) => {
        if (!mediaType || accepted.length === 0 || isAccepted(mediaType, accepted)) return [];
        const message = `The output is ${excerpt(mediaType, 60)}, which the request did not accept.`;
        return [{ message, pointer: `${pointer}/parts/${at}` }];
      });
    return {
      event(event, pointer) {
        if (event.kind === 'message') return undefined;
        seesAll ||= event.kind === 'task';
        if (event.kind === 'artifact') {
          hasArtifacts = true;
          return unaccepted(event.artifact, `${pointer}/artifact`);
        }
        if (event.kind === 'task' && event.artifacts.length > 0) {
          hasArtifacts = true;
          return event.artifacts.flatMap((artifact, at) =>
            unaccepted(artifact, `${pointer}/artifacts/${at}`),
          );
        }
        if (hasArtifacts || !seesAll || event.status.state !== 'completed' || !event.status.message)
          return undefined;
        return {
          message: 'The task completed with its answer in the status message, and with no artifact.',
          pointer: `${pointer}/status/message`,
          fix: 'Return results as artifacts: many clients show nothing else.',
        };
      },
    };
  },
};

export const artifactIdUnique: ReplyRule = {
  id: 'artifact-id-unique',
  level: 'error',
  spec: '§4.1.7',
  versions: since02,
  summary: "A task's artifacts have distinct ids.",
  needs: 'a task has artifacts',
  watch: () => ({
    node({ kind, json, pointer }) {
      const artifacts = kind === 'task' ? asArray(json.artifacts) : [];
      const seen = new Set<unknown>();
      for (const [at, artifact] of artifacts.entries()) {
        const id = field(asObject(artifact) ?? {}, 'artifactId');
        if (id && seen.has(id)) {
          return {
            message: 'Two artifacts of the task have the same id.',
            pointer: `${pointer}/artifacts/${at}/artifactId`,
            fix: 'Merge the chunks of one artifact, and give each other artifact its own id.',
          };
        }
        seen.add(id);
      }
      return artifacts.length > 0 ? pass : undefined;
    },
  }),
};
