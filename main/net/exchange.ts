import type { ExchangeEnd, HeaderList, ResponseHead, Timing } from '#shared/api/traffic';
import { formatBytes, formatDuration } from '#shared/format';
import { mergeHeaders } from '#shared/headers';
import { limits } from '#shared/limits';
import { cancelled, Failure, type Problem } from '#shared/problem';
import { explain } from './explain';
import { Batcher, splitFrames } from './framing';
import { maxIdleMs } from './pool';
import { mask, Redactor } from './redactor';
import {
  NetFailure,
  type NetRequest,
  type Receiver,
  type Recorder,
  type Recording,
  type Transport,
  type WireEvents,
} from './request';
import { SplitSecrets } from './split-secrets';
import { transportHeaders } from './transport-headers';

/** A fast stream brings megabytes in one turn of the event loop. Held that long, they are costly to collect. */
const batchBytes = 64 * 1024;

export interface ExchangeResult extends ExchangeEnd {
  /** As it arrived, for following redirects. The receiver and the record get it redacted. */
  rawHead: ResponseHead;
  head: ResponseHead;
  exchangeId?: number;
}

/** The request with its credentials in place, each value passed through `show`. */
function withCredentials(
  request: NetRequest,
  show: (value: string) => string,
): { url: URL; headers: HeaderList } {
  const url = new URL(request.url);
  const { credentials } = request;
  if (credentials?.origin !== url.origin) return { url, headers: request.headers };
  for (const [name, value] of credentials.query ?? []) url.searchParams.set(name, show(value));
  const added: HeaderList = credentials.headers.map(([name, value]) => [name, show(value)]);
  return { url, headers: mergeHeaders(request.headers, added) };
}

/** One request and its response: keeps the clock and the limits, and redacts and records all that passes. */
export class Exchange implements WireEvents {
  private readonly redactor: Redactor;
  private readonly recording: Recording;
  private readonly began = performance.now();
  private readonly timing: Timing = {};
  private readonly timer: NodeJS.Timeout;
  private response:
    | {
        rawHead: ResponseHead;
        head: ResponseHead;
        batcher: Batcher;
        split?: SplitSecrets;
        receiver?: Receiver;
      }
    | undefined;
  private unread: Buffer[] = [];
  private unreadBytes = 0;
  private bytes = 0;
  private frames = 0;
  private sent = false;
  private finished = false;
  private abandon = () => {};
  private settle: (result: ExchangeResult | NetFailure) => void = () => {};

  /** `receiverFor` returns nothing for a response that will be followed or tried again. */
  constructor(
    private readonly request: NetRequest,
    recorder: Recorder,
    private readonly receiverFor: (head: ResponseHead) => Receiver | undefined,
  ) {
    this.redactor = new Redactor(request.secrets);
    const { url, headers } = withCredentials(request, () => mask);
    const { purpose, confidential, shownBody = request.body } = request;
    const body = shownBody && (confidential ? Buffer.from(mask) : this.redactor.bytes(shownBody));
    const head = {
      method: request.method,
      url: this.redactor.text(url.href),
      headers: this.redactor.headers(mergeHeaders(transportHeaders(request), headers)),
    };
    this.recording = recorder.begin(confidential ? { ...purpose, confidential } : purpose, head, body);
    this.timer = setTimeout(() => this.error(new Failure(this.timedOut())), request.timeout.ms);
  }

  get id(): number | undefined {
    return this.recording.id;
  }

  run(transport: Transport): Promise<ExchangeResult> {
    const { request } = this;
    return new Promise((resolve, reject) => {
      this.settle = (result) => (result instanceof NetFailure ? reject(result) : resolve(result));
      if (request.signal?.aborted) return this.cancel();
      request.signal?.addEventListener('abort', this.cancel);
      this.guarded(() => {
        const { method, body, network = {} } = request;
        const wire = { ...withCredentials(request, (value) => value), method, body, network };
        this.abandon = transport({ ...wire, maxIdleMs: maxIdleMs(request) }, this);
      });
    });
  }

  readonly connected = (stage: 'connected' | 'secured'): void => {
    this.timing[stage] = this.elapsed();
  };

  readonly sending = (): void => {
    this.sent = true;
  };

  readonly head = (rawHead: ResponseHead): void =>
    this.guarded(() => {
      this.timing.firstByte = this.elapsed();
      this.heard();
      const statusText = rawHead.statusText && this.redactor.text(rawHead.statusText);
      const head = { ...rawHead, statusText, headers: this.redactor.headers(rawHead.headers) };
      const { secrets } = this.redactor;
      this.response = {
        rawHead,
        head,
        batcher: new Batcher(head.framing),
        split: secrets.length > 0 ? new SplitSecrets(secrets, head.framing) : undefined,
        receiver: this.receiverFor(rawHead),
      };
      this.recording.respond(head, this.timing);
      this.response.receiver?.head(head, this.id, this.recording.startedAt);
    });

  /** One network read holds many small chunks. They are recorded together, as one row. */
  readonly data = (bytes: Buffer): void => {
    if (this.finished) return;
    if (this.unread.push(bytes) === 1) setImmediate(() => this.guarded(() => this.readOn()));
    this.unreadBytes += bytes.length;
    if (this.unreadBytes >= batchBytes) this.guarded(() => this.readOn());
  };

  readonly end: WireEvents['end'] = (end) => this.finish(end);

  readonly error = (error: unknown): void =>
    this.finish({ problem: explain(error, new URL(this.request.url)) });

  private readonly cancel = (): void => this.error(new Failure(cancelled));

  private guarded(work: () => void): void {
    if (this.finished) return;
    try {
      work();
    } catch (error) {
      this.error(error);
    }
  }

  private elapsed(): number {
    return Math.round((performance.now() - this.began) * 10) / 10;
  }

  private heard(): void {
    if (this.request.timeout.of === 'silence') this.timer.refresh();
  }

  private readOn(): void {
    if (!this.response || this.unread.length === 0) return;
    const { batcher } = this.response;
    const bytes = Buffer.concat(this.unread);
    this.unread = [];
    this.unreadBytes = 0;
    this.bytes += bytes.length;
    if (!this.finished) this.heard();
    this.deliver(batcher.push(bytes));

    const { limit = { bytes: limits.streamBytes, of: 'a stream' } } = this.request;
    if (this.bytes > limit.bytes) throw pastLimit(limit.bytes, limit.of);
    if (batcher.pendingBytes > limits.frameBytes) throw pastLimit(limits.frameBytes, 'one body or event');
  }

  private deliver(batch: Buffer | undefined, toReceiver = true): void {
    if (!batch || !this.response) return;
    const { split } = this.response;
    const cleared = split && !this.request.confidential ? split.push(this.redactor.bytes(batch)) : [batch];
    for (const each of cleared) this.pass(each, toReceiver);
  }

  private pass(shown: Buffer, toReceiver: boolean): void {
    if (!this.response) return;
    const { head, receiver } = this.response;
    const { confidential } = this.request;
    const frames = splitFrames(head.framing, shown);
    const at = this.elapsed();
    if (confidential) this.recording.append(Buffer.from(mask), 1, at);
    else this.recording.append(shown, frames.length, at);
    this.frames += frames.length;
    if (toReceiver) receiver?.frames(frames, this.frames - frames.length, at);
  }

  /** What arrived is kept, however the exchange ends. */
  private finish(outcome: Omit<ExchangeEnd, 'timing'>): void {
    if (this.finished) return;
    this.finished = true;
    clearTimeout(this.timer);
    this.request.signal?.removeEventListener('abort', this.cancel);
    this.abandon();

    let { problem } = outcome;
    const attempt = (work: () => void) => {
      try {
        work();
      } catch (error) {
        problem ??= explain(error, new URL(this.request.url));
      }
    };
    attempt(() => this.readOn());
    attempt(() => this.deliver(this.response?.batcher.flush(), problem?.code !== 'limit'));
    for (const held of this.response?.split?.flush() ?? []) attempt(() => this.pass(held, true));
    this.timing.end = this.elapsed();
    const end = () => this.redactor.json({ ...outcome, problem, timing: this.timing });
    attempt(() => this.recording.end(end()));

    const result = end();
    if (result.problem || !this.response) {
      const cause = result.problem ?? explain(undefined, new URL(this.request.url));
      this.settle(new NetFailure({ ...cause, exchangeId: this.id }, this.sent));
    } else {
      this.settle({
        ...result,
        rawHead: this.response.rawHead,
        head: this.response.head,
        exchangeId: this.id,
      });
    }
  }

  private timedOut(): Problem {
    const { host } = new URL(this.request.url);
    const { ms, of } = this.request.timeout;
    const time = formatDuration(ms);
    if (!this.sent) return { code: 'unreachable', message: `No connection to ${host} was made in ${time}.` };
    return {
      code: 'timeout',
      message: of === 'silence' ? `${host} was silent for ${time}.` : `${host} did not answer in ${time}.`,
      hint: "If it is just slow, allow it more time in the agent's settings.",
      cliHint: `If it is just slow, allow it more time with ${of === 'silence' ? '--timeout' : '--card-timeout'} SECONDS.`,
    };
  }
}

function pastLimit(bytes: number, of: string): Failure {
  return new Failure({
    code: 'limit',
    message: `The reply is past the limit of ${formatBytes(bytes)} for ${of}.`,
  });
}
