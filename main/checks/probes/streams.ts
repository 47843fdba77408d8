import { afterListening } from '#main/patience';
import { type AgentEvent, isInterrupted, isSettled, isTerminal, textOf } from '#shared/a2a/model';
import type { Operation } from '#shared/a2a/operation';
import { allVersions, since02 } from '#shared/a2a/rules/rule';
import type { Answer } from './answer';
import { Halt, halt, skip } from './ledger';
import type { Probe } from './probe';
import type { Fixture, Trial } from './trial';
import { firstSend, outOfPatience, skipIfFinished, stream, taskIdOf, tooQuick } from './work';

/** Longer than `stream-closes` allows, so that it gets to judge. */
const lingerMs = 2000;
const updatesKept = 200;

/** A stream that is being read. */
class Listener {
  /** Settles with the first event, or when the stream ends without one. */
  readonly opened: Promise<unknown>;
  readonly ended: Promise<Answer>;
  /** The latest updates, each as a text to compare. */
  readonly updates: string[] = [];
  firstEventAt: number | undefined;
  private readonly leaving = new AbortController();
  private stopLingering: (() => void) | undefined;
  private readingBack: Promise<unknown> | undefined;

  constructor(
    private readonly trial: Trial,
    operation: Operation,
  ) {
    let open = () => {};
    const first = new Promise<void>((resolve) => {
      open = resolve;
    });
    const onEvent = (event: AgentEvent) => {
      this.take(event, operation);
      open();
    };
    const request = { onEvent, leave: this.leaving.signal, ms: trial.link.terms.workMs };
    this.ended = trial.attempt(operation, request).finally(() => {
      this.stopLingering?.();
      return this.readingBack;
    });
    this.opened = Promise.race([first, this.ended.catch(() => {})]);
  }

  leave(): Promise<Answer> {
    this.leaving.abort();
    return this.ended;
  }

  private take(event: AgentEvent, { name }: Operation): void {
    const isFirst = this.firstEventAt === undefined;
    this.firstEventAt ??= performance.now();
    if (event.kind === 'status' || event.kind === 'artifact') {
      const content =
        event.kind === 'status' ? event.status.state : textOf(event.artifact.parts).slice(0, 200);
      if (this.updates.push(`${event.kind} ${content}`) > updatesKept) this.updates.shift();
    }
    const state = 'status' in event ? event.status.state : undefined;
    const isFinal = isInterrupted(state) && event.kind === 'status' && event.final;
    if (isTerminal(state) || isFinal || (isFirst && event.kind === 'message'))
      this.stopLingering ??= afterListening(lingerMs, () => this.leaving.abort());
    else if (name === 'stream' && isInterrupted(state))
      this.readingBack ??= this.leaveAfterRead(event.taskId);
  }

  /** A stream may stay open while its task waits for the user. One that closes does so within a round trip. */
  private async leaveAfterRead(taskId: string | undefined): Promise<void> {
    try {
      if (taskId) await this.trial.attempt({ name: 'get', taskId });
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
    } finally {
      if (!this.stopLingering) this.leaving.abort();
    }
  }
}

async function requireStreaming(trial: Trial): Promise<void> {
  if (!trial.card.capabilities.streaming) skip('The card does not declare streaming.');
  await trial.use(firstSend);
}

function isOutOfTime({ problem, state }: Answer): boolean {
  return state !== undefined && (problem?.code === 'timeout' || problem?.code === 'cancelled');
}

/** `workedMs` is how long it went on after its first event. */
export const firstStream: Fixture<{ answer: Answer; workedMs: number }> = {
  owner: 'stream-basic',
  async make(trial) {
    await requireStreaming(trial);
    const listener = new Listener(trial, stream(trial.prompts.usual));
    const answer = await listener.ended;
    if (isOutOfTime(answer)) outOfPatience(trial);
    const workedMs = performance.now() - (listener.firstEventAt ?? Number.POSITIVE_INFINITY);
    await trial.judgeable(answer);
    if (!answer.ok) halt(`Streaming, which the card declares, gave ${answer.outcome}.`, answer);
    return { answer, workedMs };
  },
};

function artifactText({ reply }: Answer): string {
  const artifacts = reply.outputs.filter(({ source }) => source === 'artifact');
  return artifacts
    .map(({ parts }) => textOf(parts))
    .sort()
    .join();
}

export const streamBasic: Probe = {
  id: 'stream-basic',
  level: 'error',
  spec: '§3.1.2',
  versions: allVersions,
  effect: 'task',
  summary: 'Declared streaming works. Chunks that do not join into the stored task are a warning.',
  async run(trial) {
    const { answer } = await trial.use(firstStream);
    trial.expect(
      answer.reader.head?.framing !== 'body',
      'The reply to a streaming call is not a stream.',
      answer,
    );
    if (!isSettled(answer.state) || artifactText(answer) === '') return;
    await trial.parts(async () => {
      const stored = await trial.call({ name: 'get', taskId: taskIdOf(answer) });
      if (!stored.ok) skip('The task cannot be read back, to compare it with its chunks.');
      const isSame = artifactText(stored) === artifactText(answer);
      if (!isSame && answer.left && isInterrupted(answer.state))
        skip('The stream stayed open for input, so more chunks may have followed.');
      const message = 'The chunks do not join into the text of the stored task.';
      trial.expect(isSame, message, stored, 'warning');
    });
  },
};

/** Starts a task by a stream, and drops that at its first event. */
async function startAndDrop(trial: Trial): Promise<string> {
  const listener = new Listener(trial, stream(trial.prompts.long));
  await listener.opened;
  const dropped = await listener.leave();
  if (!dropped.ok || !dropped.state) skip('No stream could be opened: see stream-basic.');
  const taskId = taskIdOf(dropped);
  return isTerminal(dropped.state) ? skip(tooQuick) : taskId;
}

/**
 * Before 1.0 a subscription may say nothing until the task does. Not even its headers show that it has begun
 * to listen, so a silent one is given a deadline.
 */
function whenJoined(trial: Trial, listeners: Listener[]): Promise<unknown> {
  const opened = Promise.all(listeners.map((listener) => listener.opened));
  if (trial.isCurrent) return opened;
  return new Promise<void>((resolve) => {
    void opened.then(afterListening(lingerMs, resolve)).then(resolve);
  });
}

/** Subscribers join at different moments, so only the updates that both were there for are compared. */
function isSameOrder(one: string[], other: string[]): boolean {
  const common = Math.min(one.length, other.length);
  return one.slice(one.length - common).join('\n') === other.slice(other.length - common).join('\n');
}

/** Only 1.0 makes these a MUST. */
const levelOf = ({ isCurrent }: Trial) => (isCurrent ? 'error' : 'warning');

async function judgeSubscribers(trial: Trial, taskId: string, listeners: Listener[]): Promise<void> {
  await whenJoined(trial, listeners);
  const joined = trial.isCurrent
    ? listeners.filter((each) => each.firstEventAt !== undefined)
    : [...listeners];
  if (joined.length === 0) {
    const refusal = await trial.judgeable(await (listeners[0] as Listener).ended);
    await skipIfFinished(trial, taskId);
    halt(`Subscribing to a running task gave ${refusal.outcome}.`, refusal);
  }
  // An agent need not serve several at once.
  if (joined.length < listeners.length) trial.omit('The agent did not serve three subscribers at once.');
  if (joined.length > 1) await joined.pop()?.leave();
  // Cancelling makes something happen now. If it is refused, the task's own end will do.
  await trial.parts(() => trial.call({ name: 'cancel', taskId }));

  for (const listener of joined) {
    const answer = await listener.ended;
    if (isOutOfTime(answer)) outOfPatience(trial);
    if (!trial.isCurrent && !answer.state) skip('The task ended before the subscription had begun.');
    trial.expect(
      isSettled(answer.state),
      'A subscription ended before its task did.',
      answer,
      levelOf(trial),
    );
  }
  const [one, other] = joined;
  if (one && other)
    trial.expect(
      isSameOrder(one.updates, other.updates),
      'Two subscribers got different updates.',
      await other.ended,
    );
}

export const subscribeLive: Probe = {
  id: 'subscribe-live',
  level: 'error',
  spec: '§3.1.6, §3.5.2; 0.3§7.9',
  versions: since02,
  effect: 'task',
  summary:
    'After a dropped stream the task goes on and can be rejoined. On 1.0, subscribers see the same order, and closing one spares the others. Before 1.0 a stream that ends early is a warning.',
  async run(trial) {
    await requireStreaming(trial);
    const taskId = await startAndDrop(trial);
    const after = await trial.call({ name: 'get', taskId });

    if (
      !trial.expect(
        after.state !== 'canceled',
        'Dropping the stream canceled its task.',
        after,
        levelOf(trial),
      )
    )
      return;
    if (!after.ok) skip('The task cannot be read back: see get-task.');
    if (isSettled(after.state)) skip(tooQuick);

    const subscribe = () => new Listener(trial, { name: 'subscribe', taskId });
    const listeners = Array.from({ length: trial.isCurrent ? 3 : 1 }, subscribe);
    try {
      await judgeSubscribers(trial, taskId, listeners);
    } finally {
      await Promise.allSettled(listeners.map((listener) => listener.leave()));
    }
  },
};
