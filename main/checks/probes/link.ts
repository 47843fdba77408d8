import type { CallOptions, Target } from '#main/a2a/client';
import type { AgentTarget, Overrides } from '#main/agents/targets';
import type { Services } from '#main/services';
import { supports } from '#shared/a2a/codecs/index';
import { ReplyFold } from '#shared/a2a/fold';
import { type AgentEvent, isTerminal, type TaskState } from '#shared/a2a/model';
import type { Operation, OperationName } from '#shared/a2a/operation';
import { extensionsHeader } from '#shared/a2a/protocol';
import type { HeaderList } from '#shared/api/traffic';
import type { Prompts } from '#shared/conformance';
import { mergeHeaders } from '#shared/headers';
import { Answer } from './answer';
import { Tally } from './tally';

/** What a run may do, and how long it waits. */
export interface Terms {
  /** Absent when the user has not allowed tasks. */
  prompts?: Prompts;
  /** For a call that sets the agent no work. */
  readMs: number;
  /** For the agent to do what a message asks. */
  workMs: number;
  overrides?: Overrides;
  /** A second identity, which must not see the first one's tasks. */
  otherIdentity?: Pick<Overrides, 'auth' | 'headers'>;
  signal: AbortSignal;
}

export interface Request extends NonNullable<CallOptions['alter']> {
  headers?: HeaderList;
  /** Another identity, version or secret than the interface's own. */
  target?: Target;
  /** What is odd about it: "Broken JSON". The probe then has the first word on the reply. */
  odd?: string;
  /** The reply need not be A2A, or is not yet known to be an agent's, so the reply rules are not asked. */
  unjudged?: true;
  /** The most that the whole call may take. */
  ms?: number;
  /** Closes the stream, with no fault of the agent's. */
  leave?: AbortSignal;
  onEvent?(event: AgentEvent): void;
}

/** A cancelled run still hears the id of a task that it has just asked for, so that it can cancel it. */
const sendGraceMs = 1000;
const cleanUpMs = 3000;

class WatchedFold extends ReplyFold {
  constructor(private readonly watch: (event: AgentEvent) => void) {
    super();
  }

  override apply(...args: Parameters<ReplyFold['apply']>) {
    const faults = super.apply(...args);
    this.watch(args[0]);
    return faults;
  }
}

/** One interface during one run: its calls, what they showed, and what they made. */
export class Link {
  readonly tally = new Tally();
  /** Operations that the interface does not have, which is the fault of `iface-answers` alone. */
  readonly missing = new Set<OperationName>();
  readonly fixtures = new Map<unknown, Promise<unknown>>();
  /** Set when it stops answering in the middle of the run. */
  lost: Answer | undefined;
  /** How many probes ran out of time. */
  stalls = 0;
  /** The last known state of each task that the run made. No other task is ever cancelled. */
  private readonly made = new Map<string, { maker: Target; state?: TaskState }>();
  private pushConfigs: { taskId: string; configId: string }[] = [];
  private checking: Promise<boolean> | undefined;

  constructor(
    readonly services: Services,
    readonly target: AgentTarget,
    readonly terms: Terms,
  ) {}

  async call(operation: Operation, request: Request = {}, stop = this.terms.signal): Promise<Answer> {
    const sends = 'message' in operation;
    const ms = request.ms ?? (sends ? this.terms.workMs : this.terms.readMs);
    const controller = new AbortController();
    const abort = () => controller.abort();
    // The silence limit explains itself better, so it goes first. This one ends a reply that only trickles.
    let timer = setTimeout(abort, ms + 100);
    const onStop = () => {
      clearTimeout(timer);
      timer = setTimeout(abort, sends ? sendGraceMs : 0);
    };
    stop.addEventListener('abort', onStop);
    request.leave?.addEventListener('abort', abort);

    const target = { ...(request.target ?? this.target), silenceMs: ms };
    const fold = new WatchedFold((event) => {
      if (event.kind !== 'message' && event.taskId) {
        const task = this.made.get(event.taskId) ?? (sends ? { maker: target, state: undefined } : undefined);
        if (task && !isTerminal(task.state))
          this.made.set(event.taskId, { ...task, state: fold.current.state });
      }
      request.onEvent?.(event);
    });
    const began = performance.now();
    try {
      const result = await this.services.client.call(target, operation, {
        fold,
        once: true,
        inBurst: true,
        signal: controller.signal,
        alter: {
          params: request.params,
          wire: (written) => {
            const own = mergeHeaders(this.extensionHeaders(target), request.headers ?? []);
            const headers = mergeHeaders(written.headers, own);
            return request.wire?.({ ...written, headers }) ?? { ...written, headers };
          },
        },
      });
      fold.drain();
      if (operation.name === 'deletePush' && !result.problem) this.forgetPushConfig(operation);
      return new Answer(result, fold.reply, performance.now() - began, request.leave?.aborted ?? false);
    } finally {
      clearTimeout(timer);
      stop.removeEventListener('abort', onStop);
    }
  }

  get requiredExtensions(): string[] {
    // A URI is visible ASCII, and anything else could not go into a header.
    return this.target.card.extensions.flatMap(({ uri, required }) =>
      required && /^[!-~]+$/.test(uri) ? uri : [],
    );
  }

  /** Tells a call that got no answer from an interface that has gone. */
  isAlive(): Promise<boolean> {
    this.checking ??= this.call({ name: 'get', taskId: crypto.randomUUID() }).then((answer) => {
      if (answer.arrived) this.checking = undefined;
      else this.lost = answer;
      return answer.arrived;
    });
    return this.checking;
  }

  madePushConfig(taskId: string, configId: string): void {
    this.forgetPushConfig({ taskId, configId });
    this.pushConfigs.push({ taskId, configId });
  }

  /** Removes the run's push configs and cancels its unfinished tasks. Gives the ids of those that remain. */
  async cleanUp(): Promise<string[]> {
    const call = (operation: Operation, target?: Target) =>
      this.call(operation, { ms: cleanUpMs, target }, new AbortController().signal);
    const unfinished = () => [...this.made].filter(([, { state }]) => !isTerminal(state));
    const configs = supports(this.target.endpoint, 'deletePush') ? this.pushConfigs : [];
    await Promise.all(configs.map((config) => call({ name: 'deletePush', ...config })));
    // If the agent finishes tasks, most have ended since they were last seen, and one read shows that.
    const looksFirst = [...this.made.values()].some(({ state }) => state === 'completed');
    await Promise.all(
      unfinished().map(async ([taskId, { maker }]) => {
        if (looksFirst && isTerminal((await call({ name: 'get', taskId }, maker)).state)) return;
        const cancel = await call({ name: 'cancel', taskId }, maker);
        const latest = cancel.ok || !cancel.arrived ? cancel : await call({ name: 'get', taskId }, maker);
        if (latest.reason === 'TASK_NOT_FOUND') this.made.delete(taskId);
      }),
    );
    return unfinished().map(([taskId]) => taskId);
  }

  private forgetPushConfig({ taskId, configId }: { taskId: string; configId?: string }): void {
    this.pushConfigs = this.pushConfigs.filter(
      (each) => each.taskId !== taskId || each.configId !== configId,
    );
  }

  /** Without them an agent refuses everything, and every probe would fail for that one cause. */
  private extensionHeaders({ endpoint }: Target): HeaderList {
    const uris = this.requiredExtensions.join(',');
    return uris ? [[extensionsHeader(endpoint.version), uris]] : [];
  }
}
