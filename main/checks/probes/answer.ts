import type { CallResult } from '#main/a2a/client';
import type { AgentEvent, Task, TaskState } from '#shared/a2a/model';
import type { Endpoint } from '#shared/a2a/protocol';
import type { Reply } from '#shared/a2a/reply';
import type { ReplyReader } from '#shared/a2a/reply-reader';
import { excerpt } from '#shared/format';
import { headerValue } from '#shared/headers';
import type { Problem } from '#shared/problem';

/** What came of one call. */
export class Answer {
  readonly reader: ReplyReader;
  readonly problem: Problem | undefined;
  readonly exchangeId: number | undefined;
  /** A whole response came, or all of a stream that the probe wanted. */
  readonly arrived: boolean;

  constructor(
    { reader, problem, delivery }: CallResult,
    readonly reply: Reply,
    readonly ms: number,
    /** The probe closed the stream itself. */
    readonly left: boolean,
  ) {
    this.reader = reader;
    this.exchangeId = reader.exchangeId ?? problem?.exchangeId;
    this.arrived = delivery === 'answered' || (left && problem?.code === 'cancelled');
    this.problem = left && problem?.code === 'cancelled' ? undefined : problem;
  }

  get ok(): boolean {
    return !this.problem;
  }

  get status(): number | undefined {
    return this.reader.head?.status;
  }

  get reason(): string | undefined {
    return this.reader.error?.reason;
  }

  get state(): TaskState | undefined {
    return this.reply.state;
  }

  /** The latest event, if that is a whole task. */
  get task(): Task | undefined {
    const event: AgentEvent | undefined = this.reader.event;
    return event?.kind === 'task' ? event : undefined;
  }

  get refusesCaller(): boolean {
    return this.problem?.code === 'unauthorized';
  }

  /** The agent asks for fewer calls, which a run that makes several at once may well provoke. */
  get isBusy(): boolean {
    if (this.status === 429 || /RESOURCE_EXHAUSTED/.test(this.problem?.message ?? '')) return true;
    return this.status === 503 && headerValue(this.reader.head?.headers ?? [], 'retry-after') !== undefined;
  }

  /** An error that blames the request, and not the server. */
  get isRefusal(): boolean {
    const { error } = this.reader;
    if (this.ok || this.reason === 'INTERNAL_ERROR') return false;
    if (error?.info || error?.code) return true;
    if (this.endpoint.binding === 'grpc')
      return !/status (UNKNOWN|UNAVAILABLE)/.test(this.problem?.message ?? '');
    return this.status !== undefined && this.status >= 400 && this.status < 500;
  }

  /** Whether it is one of these errors, as far as its binding and version can say which. */
  is(...reasons: string[]): boolean {
    if (this.ok) return false;
    if (this.reason && reasons.includes(this.reason)) return true;
    const { binding, version } = this.endpoint;
    const { error } = this.reader;
    if (binding === 'jsonrpc' || !this.isRefusal) return false;
    // 0.3 maps no errors to these bindings.
    if (version !== '1.0') return true;
    // Only A2A's own errors have set reasons, so a validation error is known by its status.
    const isInvalid =
      this.status === 400 || this.status === 422 || /INVALID_ARGUMENT/.test(this.problem?.message ?? '');
    if (reasons.includes('INVALID_PARAMS') && isInvalid) return !/SUPPORT|CANCELABLE/.test(this.reason ?? '');
    // Without ErrorInfo only the status is left to go by. That lack is the fault of `error-info` alone.
    const isMissing = this.status === 404 || this.reason === 'TASK_NOT_FOUND';
    return !error?.info && reasons.some((reason) => (reason === 'TASK_NOT_FOUND') === isMissing);
  }

  /** Completes "… gave …". It holds no id, so that it reads the same from run to run. */
  get outcome(): string {
    const { error, event } = this.reader;
    if (this.ok) {
      if (event) return event.kind === 'message' ? 'a message' : 'a task';
      return 'a result';
    }
    if (this.reason) return errorName(this.reason);
    if (error?.code) return `the error ${error.code}`;
    if (this.endpoint.binding === 'grpc')
      return /gRPC status \w+/.exec(this.problem?.message ?? '')?.[0] ?? 'no result';
    return this.status && this.status >= 300 ? `HTTP ${this.status}` : 'a reply that is not A2A';
  }

  private get endpoint(): Endpoint {
    return this.reader.call.endpoint;
  }
}

/** `TASK_NOT_FOUND` as "task-not-found". */
export function errorName(reason: string): string {
  return excerpt(reason, 60).toLowerCase().replaceAll('_', '-');
}
