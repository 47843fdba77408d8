import type { ExchangeEnd, ResponseHead } from '../api/traffic';
import type { Finding } from '../finding';
import type { ChunkFault } from './artifacts';
import { codecFor } from './codecs';
import { type AgentError, readError, readGrpcError } from './errors';
import { ReplyFold } from './fold';
import { type AgentEvent, isTerminal } from './model';
import { operationTraits, taskIdOf } from './operation';
import { type Payload, unwrap } from './payload';
import { payloadReaderFor } from './read';
import { Jury, type RuleOutcome } from './rules/jury';
import { outline, shapeOf } from './rules/outline';
import { grpcRefusal, httpRefusal } from './rules/refusal';
import { differsOnlyInText } from './rules/routine';
import type { JudgedCall, Progress, ReplyRule, Verdict, WatchedCall, Watcher } from './rules/rule';

/** Reads the reply to one call, live or from the record: events go to the fold, and rules watch it all. */
export class ReplyReader<Call extends JudgedCall = WatchedCall> {
  readonly findings: Finding[];
  head: ResponseHead | undefined;
  exchangeId: number | undefined;
  /** The latest result, as JSON. */
  result: unknown;
  /** The latest event. */
  event: AgentEvent | undefined;
  error: AgentError | undefined;
  /** The first payload that was of no use, for the message when nothing else was. */
  unusable: Payload | undefined;

  private readonly jury: Jury;
  /** By the hooks that they have, since most rules have one or two. */
  private readonly watchers: Record<keyof Watcher, { rule: ReplyRule; watcher: Watcher }[]> = {
    head: [],
    payload: [],
    result: [],
    node: [],
    event: [],
    refusal: [],
    end: [],
  };
  private readonly progress: Progress = {
    refused: false,
    payloads: 0,
    events: 0,
    firstEventAt: 0,
    lastEventAt: 0,
  };
  private readonly yieldsEvents: boolean;
  private readonly readEvent: (result: unknown) => AgentEvent | undefined;
  private startedAt = 0;
  private lastFrame: number | undefined;
  /** The previous payload, if it was a chunk in which no rule found a fault. */
  private cleanChunk: unknown;

  constructor(
    readonly call: Call,
    private readonly fold = new ReplyFold(),
  ) {
    const { endpoint, operation, earlier = fold.current } = call;
    const reader = payloadReaderFor(endpoint);
    const readDialect = codecFor(endpoint).readEvent;
    this.yieldsEvents = Boolean(operation && operationTraits[operation.name].yieldsEvents);
    this.readEvent = (result) =>
      this.yieldsEvents ? (readDialect?.(result) ?? reader.event(result)) : undefined;
    // What earlier calls learnt of this task still binds it. A message moves on any task that has not ended.
    const binds = operation && (!('message' in operation) || isTerminal(earlier.state));
    if (binds && earlier.taskId && earlier.taskId === taskIdOf(operation))
      this.progress.state = earlier.state;
    this.jury = new Jury(endpoint.version);
    this.findings = this.jury.findings;
    for (const rule of this.jury.rules) {
      const watcher = rule.watch?.(call, this.progress) ?? {};
      for (const hook in watcher) this.watchers[hook as keyof Watcher].push({ rule, watcher });
    }
  }

  /** For each rule that this reply gave something to judge, whether it passed. */
  outcomes(): RuleOutcome[] {
    return this.jury.outcomes();
  }

  start(head: ResponseHead, exchangeId: number | undefined, startedAt: number): void {
    this.head = this.progress.head = head;
    this.exchangeId = this.jury.exchangeId = exchangeId;
    this.startedAt = startedAt;
    this.ask('head', (watcher) => watcher.head?.(head));
  }

  /** `at` is in milliseconds since the exchange began. */
  read(payload: Payload, frame: number, at: number): void {
    const { progress } = this;
    this.lastFrame = frame;
    const content = unwrap(payload);
    if ('error' in content || (this.head?.status ?? 0) >= 400) {
      this.readRefusal(payload, content);
      progress.payloads++;
      return;
    }
    this.result = content.result;
    const event = this.readEvent(content.result);
    const faults =
      event && this.fold.apply(event, { exchangeId: this.exchangeId, frame }, this.startedAt + at);
    const isRoutine =
      this.cleanChunk !== undefined &&
      faults?.length === 0 &&
      !payload.unterminated &&
      differsOnlyInText(payload.json, this.cleanChunk);
    if (!isRoutine) this.judge(payload, content.result, event, faults);

    progress.payloads++;
    if (!event) {
      this.unusable ??= payload;
      return;
    }
    this.event = event;
    if (progress.events++ === 0) progress.firstEventAt = at;
    progress.lastEventAt = at;
  }

  end(end: ExchangeEnd): void {
    const { grpcStatus } = end;
    const status = this.head?.status ?? 0;
    const grpcError = readGrpcError(end);
    this.error ??= grpcError;
    this.jury.frame = undefined;
    if (!this.progress.refused && (grpcStatus?.code || (status >= 400 && !end.problem))) {
      const refusal = grpcStatus ? grpcRefusal(grpcStatus, grpcError?.info) : httpRefusal(status);
      this.progress.refused = true;
      this.ask('refusal', (watcher) => watcher.refusal?.(refusal));
    }
    // A call that we broke off reports no time of its own.
    const timing = { end: Date.now() - this.startedAt, ...end.timing };
    this.jury.frame = this.lastFrame;
    this.ask('end', (watcher) => watcher.end?.({ ...end, timing }));
  }

  private readRefusal(payload: Payload, content: ReturnType<typeof unwrap>): void {
    const { version } = this.call.endpoint;
    if ('error' in content) {
      this.error ??= readError(content.error ?? payload.text, version);
    } else {
      if (payload.json !== undefined) this.error ??= readError(payload.json, version);
      this.unusable ??= payload;
    }
    const refusal = httpRefusal(this.head?.status ?? 0, payload);
    this.jury.frame = this.lastFrame;
    this.progress.refused = true;
    this.cleanChunk = undefined;
    this.ask('payload', (watcher) => watcher.payload?.(payload));
    this.ask('refusal', (watcher) => watcher.refusal?.(refusal));
  }

  private judge(payload: Payload, result: unknown, event?: AgentEvent, chunkFaults: ChunkFault[] = []): void {
    const { jury, progress } = this;
    const { endpoint, operation } = this.call;
    const faultsBefore = jury.faultCount;
    jury.frame = this.lastFrame;
    this.ask('payload', (watcher) => watcher.payload?.(payload));

    if (operation && result !== undefined) {
      const root = result === payload.json ? '' : '/result';
      const found = outline(result, root, shapeOf(endpoint), this.yieldsEvents ? 'event' : operation.name);
      this.ask('result', (watcher) => watcher.result?.(found));
      for (const node of found.nodes) this.ask('node', (watcher) => watcher.node?.(node));
      if (event)
        this.ask('event', (watcher) => watcher.event?.(event, found.nodes[0]?.pointer ?? root, chunkFaults));
    }
    if (event && 'status' in event) {
      // A state that could not be read does not undo the end of a task.
      if (event.status.state !== 'unknown' || !isTerminal(progress.state))
        progress.state = event.status.state;
    }
    const isClean = event?.kind === 'artifact' && jury.faultCount === faultsBefore;
    this.cleanChunk = isClean ? payload.json : undefined;
  }

  private ask(hook: keyof Watcher, verdictOf: (watcher: Watcher) => Verdict): void {
    for (const { rule, watcher } of this.watchers[hook]) this.jury.hear(rule, verdictOf(watcher));
  }
}
