import { formatDuration } from '../../format';
import { isSettled, isTerminal } from '../model';
import { operationTraits } from '../operation';
import {
  allVersions,
  type JudgedCall,
  only10,
  type Progress,
  pass,
  type ReplyRule,
  type Watcher,
} from './rule';

/** Chat stops listening 2 s after the last word, so this must be less. */
const promptMs = 1500;
const burst = { fewestEvents: 3, waitMs: 1000, shareOfWait: 0.03 };

/** A stream that came as one plain body is for content-type to report. */
function onStreams(watch: (call: JudgedCall, progress: Readonly<Progress>) => Watcher): ReplyRule['watch'] {
  return (call, progress) =>
    call.operation && operationTraits[call.operation.name].streams ? watch(call, progress) : undefined;
}

const isStreamed = ({ head }: Readonly<Progress>) => head?.framing !== 'body';

export const streamFirst: ReplyRule = {
  id: 'stream-first',
  level: 'error',
  spec: '§3.1.2, §3.1.6',
  versions: only10,
  summary: 'A stream opens with a task, or is a single message. A subscription opens with a task.',
  needs: 'a stream has an event',
  watch: onStreams(({ operation }, progress) => {
    let openedWithMessage = false;
    return {
      event({ kind }, pointer) {
        if (progress.events === 1 && openedWithMessage) {
          return {
            message: 'The stream goes on after a direct message.',
            pointer,
            fix: 'To send updates, open with a task.',
          };
        }
        if (progress.events > 0) return undefined;
        openedWithMessage = kind === 'message' && operation?.name === 'stream';
        if (kind === 'task' || openedWithMessage) return pass;
        const opener = { message: 'a message', status: 'a status update', artifact: 'an artifact update' }[
          kind
        ];
        return { message: `The stream opens with ${opener}.`, pointer, fix: 'Send the task itself first.' };
      },
    };
  }),
};

export const streamOrder: ReplyRule = {
  id: 'stream-order',
  level: 'error',
  spec: '§3.5.2',
  versions: allVersions,
  summary: 'States do not run backwards, and only a task snapshot follows a terminal state.',
  needs: 'a stream has two events',
  watch: onStreams(({ endpoint }, progress) => ({
    event(event, pointer) {
      if (progress.events === 0) return undefined;
      const state = 'status' in event ? event.status.state : undefined;
      if (progress.state === 'working' && state === 'submitted') {
        return {
          message: 'The task went back from working to submitted.',
          pointer: `${pointer}/status/state`,
        };
      }
      if (!isTerminal(progress.state) || event.kind === 'task') return pass;
      const isForTerminalFinal = state && state !== progress.state && endpoint.version !== '0.1';
      // Before 1.0, the closing `final: true` may repeat the state.
      const onlyCloses =
        event.kind === 'status' && event.final && state === progress.state && endpoint.version !== '1.0';
      if (isForTerminalFinal || onlyCloses) return pass;
      return {
        message: `An event follows the ${progress.state} state, where clients stop reading.`,
        pointer,
        fix: 'Send the terminal state last.',
      };
    },
  })),
};

export const streamCloses: ReplyRule = {
  id: 'stream-closes',
  level: 'error',
  spec: '§3.1.2; 0.3§7.2.2',
  versions: allVersions,
  summary: `A stream closes within ${formatDuration(promptMs)} of a terminal state or \`final: true\`. It fails only if the agent never closed it.`,
  needs: 'a stream reaches its last event',
  watch: onStreams((_call, progress) => {
    let isOver = false;
    return {
      event(event) {
        if ('status' in event)
          isOver = isTerminal(event.status.state) || (event.kind === 'status' && event.final);
        else if (progress.events === 0) isOver = event.kind === 'message';
        else isOver &&= progress.state !== undefined;
        return undefined;
      },
      end({ timing, problem }) {
        if (!isOver || !isStreamed(progress) || timing.end === undefined) return undefined;
        if (timing.end - progress.lastEventAt <= promptMs) return problem ? undefined : pass;
        // The agent did close it, and the delay may have been ours in reading that.
        if (!problem) return undefined;
        return {
          message: 'The stream stayed open after its last event.',
          fix: 'Close it: clients wait until it ends.',
        };
      },
    };
  }),
};

export const streamCutShort: ReplyRule = {
  id: 'stream-cut-short',
  level: 'warning',
  spec: '§11.7; 0.3§7.2.2',
  versions: allVersions,
  summary:
    'A stream does not close while the task runs, inside an SSE event, or before 1.0 without `final: true`.',
  needs: 'the agent closes a stream',
  watch: onStreams(({ endpoint }, progress) => {
    let endedInsideEvent = false;
    let owesFinal = false;
    let onlyMessages = true;
    return {
      payload({ unterminated = false }) {
        endedInsideEvent = unterminated;
        return undefined;
      },
      event(event) {
        onlyMessages &&= event.kind === 'message';
        if (event.kind === 'status') owesFinal = !event.final && endpoint.version !== '1.0';
        return undefined;
      },
      end({ problem }) {
        const closedByAgent = !problem || problem.code === 'reset';
        if (!closedByAgent || progress.refused || !isStreamed(progress) || progress.payloads === 0)
          return undefined;
        if (endedInsideEvent) {
          return {
            message: 'The stream ends inside an event, which most clients drop.',
            fix: 'End every event with a blank line.',
          };
        }
        if (progress.events === 0) return undefined;
        if (!onlyMessages && !isSettled(progress.state) && progress.state !== 'unknown') {
          return {
            message: `The stream closed while the task was ${progress.state ?? 'running'}.`,
            fix: 'Keep it open until the task ends or needs input, and check the timeouts of any proxy.',
          };
        }
        return owesFinal
          ? { message: 'The stream closed without final: true.', fix: 'Set it on the last status update.' }
          : pass;
      },
    };
  }),
};

export const streamBuffered: ReplyRule = {
  id: 'stream-buffered',
  level: 'info',
  spec: 'advice',
  versions: allVersions,
  summary: 'Events arrive as they happen, and not in one burst at the end.',
  needs: 'a stream of three events or more takes over a second',
  watch: onStreams((_call, progress) => ({
    end() {
      const { events, firstEventAt, lastEventAt } = progress;
      if (events < burst.fewestEvents || lastEventAt < burst.waitMs || !isStreamed(progress))
        return undefined;
      if (lastEventAt - firstEventAt > firstEventAt * burst.shareOfWait) return pass;
      return {
        message: `All events arrived at once, after ${formatDuration(firstEventAt)} of silence.`,
        frame: 0,
        fix: 'Flush each event, and turn off buffering in any proxy (for nginx, X-Accel-Buffering: no).',
      };
    },
  })),
};
