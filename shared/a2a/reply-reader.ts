import type { ExchangeEnd, ResponseHead } from '../api/traffic';
import type { Finding } from '../finding';
import { noFaults } from './artifacts';
import { codecFor } from './codecs';
import { type AgentError, readError } from './errors';
import type { ReplyFold } from './fold';
import type { AgentEvent } from './model';
import { operationTraits } from './operation';
import { type Payload, unwrap } from './payload';
import { payloadReaderFor } from './read';
import { replyRules } from './rules';
import type { ReplyRule, Report, WatchedCall, Watcher } from './rules/rule';

/** A stream can break a rule in endless different ways. */
const findingsPerRule = 5;

/** Reads the reply to one call, live or from the record: events go to the fold, and rules watch it all. */
export class ReplyReader {
  readonly findings: Finding[] = [];
  head: ResponseHead | undefined;
  exchangeId: number | undefined;
  /** The latest result, as JSON. */
  result: unknown;
  /** The latest event. */
  event: AgentEvent | undefined;
  error: AgentError | undefined;
  /** The first payload that was of no use, for the message when nothing else was. */
  unusable: Payload | undefined;

  private readonly watchers: Watcher[];
  private readonly readEvent: (result: unknown) => AgentEvent | undefined;
  private startedAt = 0;
  private frame: number | undefined;

  constructor(
    readonly call: WatchedCall,
    private readonly fold?: ReplyFold,
  ) {
    const reader = payloadReaderFor(call.endpoint);
    const readDialect = codecFor(call.endpoint).readEvent;
    const { yieldsEvents } = operationTraits[call.operation.name];
    this.readEvent = (result) => (yieldsEvents ? (readDialect?.(result) ?? reader.event(result)) : undefined);
    this.watchers = replyRules.map((rule) => rule.watch(call, this.reporter(rule)));
  }

  start(head: ResponseHead, exchangeId: number | undefined, startedAt: number): void {
    this.head = head;
    this.exchangeId = exchangeId;
    this.startedAt = startedAt;
    for (const watcher of this.watchers) watcher.head?.(head);
  }

  /** `at` is in milliseconds since the exchange began. */
  read(payload: Payload, frame: number, at: number): void {
    this.frame = frame;
    for (const watcher of this.watchers) watcher.payload?.(payload, at);

    const content = unwrap(payload);
    const { version } = this.call.endpoint;
    if ('error' in content) {
      this.error ??= readError(content.error ?? payload.text, version);
      return;
    }
    if ((this.head?.status ?? 0) >= 400) {
      if (payload.json !== undefined) this.error ??= readError(payload.json, version);
      this.unusable ??= payload;
      return;
    }
    this.result = content.result;
    const event = this.readEvent(content.result);
    if (!event) {
      this.unusable ??= payload;
      return;
    }
    this.event = event;
    const faults =
      this.fold?.apply(event, { exchangeId: this.exchangeId, frame }, this.startedAt + at) ?? noFaults;
    for (const watcher of this.watchers) watcher.event?.(event, faults);
  }

  end(end: ExchangeEnd): void {
    this.frame = undefined;
    for (const watcher of this.watchers) watcher.end?.(end);
  }

  private reporter({ id: rule, level, spec }: ReplyRule): Report {
    const reported = new Map<string, Finding>();
    return (details) => {
      const first = reported.get(details.message);
      if (first) {
        first.count = (first.count ?? 1) + 1;
      } else if (reported.size < findingsPerRule) {
        const finding = { rule, level, spec, ...details, exchangeId: this.exchangeId, frame: this.frame };
        reported.set(details.message, finding);
        this.findings.push(finding);
      }
    };
  }
}
