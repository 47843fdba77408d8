import type { Framing } from '#shared/api/traffic';

/** An SSE event or a line as text with its line ends, or the bytes of a body or of a gRPC message. */
export type Frame = string | Buffer;

const LF = 0x0a;
const CR = 0x0d;
/** A compression flag and a length. */
export const grpcPrefixLength = 5;

export function framingOf(status: number, contentType = ''): Framing {
  if (/^\s*text\/event-stream/i.test(contentType)) return 'sse';
  return status === 200 && /^\s*application\/(x-)?(ndjson|jsonl)/i.test(contentType) ? 'lines' : 'body';
}

/** Whether an HTTP response came as a stream. */
export function isTextStream(framing: Framing | undefined): boolean {
  return framing === 'sse' || framing === 'lines';
}

/** Where the last blank line ends, or 0. Lines end in LF, CR or CRLF. */
function endOfLastEvent(bytes: Buffer): number {
  for (let at = bytes.length - 1; at > 0; at--) {
    const before = bytes[at - 1];
    if (bytes[at] === LF && before === LF) return at + 1;
    if (bytes[at] !== CR || (before !== LF && before !== CR)) continue;
    if (bytes[at + 1] === LF) return at + 2;
    // After a CRLF, a final CR is half a line end whose LF is still on its way.
    if (at + 1 < bytes.length || before === CR) return at + 1;
  }
  return 0;
}

/**
 * Where the last event begins that has no blank line before it, or 0. No JSON has an object right after an
 * object, so this cuts no event that spreads over several lines.
 */
function startOfUnpartedEvent(bytes: Buffer): number {
  const start = bytes.lastIndexOf('\ndata:') + 1;
  const around = bytes.toString('latin1', Math.max(start - 3, 0), start + 'data: {'.length);
  return /\}\r?\ndata: ?\{/.test(around) ? start : 0;
}

/** Gathers the bytes of a response into batches of whole frames. It looks at each byte once. */
export class Batcher {
  private pending: Buffer[] = [];
  private tail: Buffer = Buffer.alloc(0);
  pendingBytes = 0;

  constructor(private readonly framing: Framing) {}

  push(bytes: Buffer): Buffer | undefined {
    const cut = this.wholeFrames(bytes);
    if (cut === undefined) {
      this.hold(bytes);
      return undefined;
    }
    this.hold(bytes.subarray(0, cut));
    const batch = this.flush();
    this.hold(bytes.subarray(cut));
    return batch;
  }

  /** Whatever is held, whole or not. */
  flush(): Buffer | undefined {
    const batch = this.pending.length > 1 ? Buffer.concat(this.pending) : this.pending[0];
    this.pending = [];
    this.pendingBytes = 0;
    this.tail = Buffer.alloc(0);
    return batch;
  }

  private hold(bytes: Buffer): void {
    if (bytes.length === 0) return;
    this.pending.push(bytes);
    this.pendingBytes += bytes.length;
    this.tail = Buffer.concat([this.tail, bytes.subarray(-3)]).subarray(-3);
  }

  /** How many of these bytes complete the frames so far. */
  private wholeFrames(bytes: Buffer): number | undefined {
    if (this.framing === 'body') return undefined;
    if (this.framing === 'grpc') return bytes.length;
    if (this.framing === 'lines') return bytes.lastIndexOf(LF) + 1 || undefined;
    const end = endOfLastEvent(bytes);
    if (end > 0) return end;
    // A blank line may begin in the bytes before these.
    const straddling = endOfLastEvent(Buffer.concat([this.tail, bytes.subarray(0, 2)]));
    if (straddling > 0) return straddling - this.tail.length;
    const unparted = startOfUnpartedEvent(Buffer.concat([this.tail, bytes]));
    return unparted > 0 && unparted >= this.tail.length ? unparted - this.tail.length : undefined;
  }
}

function splitEvents(text: string): string[] {
  if (text.includes('\r')) return text.match(/.*?(?:\r\n|\n|\r(?!\n)){2}|.+/gs) ?? [];
  const events: string[] = [];
  for (let start = 0; start < text.length; ) {
    const blank = text.indexOf('\n\n', start);
    const end = blank < 0 ? text.length : blank + 2;
    events.push(text.slice(start, end));
    start = end;
  }
  return events;
}

export function splitMessages(batch: Buffer): Buffer[] {
  const messages: Buffer[] = [];
  for (let at = 0; at + grpcPrefixLength <= batch.length; ) {
    const start = at + grpcPrefixLength;
    at = start + batch.readUInt32BE(at + 1);
    messages.push(batch.subarray(start, at));
  }
  return messages;
}

export function splitFrames(framing: Framing, batch: Buffer): Frame[] {
  if (framing === 'sse') return splitEvents(batch.toString());
  if (framing === 'lines') return batch.toString().split(/(?<=\n)/);
  return framing === 'grpc' ? splitMessages(batch) : [batch];
}
