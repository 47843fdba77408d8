import { unzipSync } from 'node:zlib';
import { formatBytes } from '#shared/format';
import { limits } from '#shared/limits';
import { fail } from '#shared/problem';
import { grpcPrefixLength } from './framing';

/** A message with the prefix that it has on the wire. */
export function prefixGrpcMessage(message: Buffer): Buffer {
  const prefix = Buffer.alloc(grpcPrefixLength);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}

function refuseSize(): never {
  fail('limit', `A message is larger than the limit of ${formatBytes(limits.frameBytes)}.`);
}

/** We ask for no compression, but a server may be set to apply it anyway. */
function decompress(message: Buffer): Buffer {
  try {
    return unzipSync(message, { maxOutputLength: limits.frameBytes });
  } catch (error) {
    if (error instanceof RangeError) refuseSize();
    throw error;
  }
}

/** Cuts the body of a gRPC response between its messages, and passes them on uncompressed with their prefixes. */
export class MessageCutter {
  private held: Buffer[] = [];
  private heldBytes = 0;
  /** How much must be held before there is anything to do: a prefix, or the message that it announces. */
  private awaitedBytes = grpcPrefixLength;

  constructor(private readonly take: (messages: Buffer) => void) {}

  get isInsideMessage(): boolean {
    return this.heldBytes > 0;
  }

  push(piece: Buffer): void {
    this.held.push(piece);
    this.heldBytes += piece.length;
    if (this.heldBytes < this.awaitedBytes) return;

    const bytes = this.held.length > 1 ? Buffer.concat(this.held) : piece;
    let passed = 0;
    let at = 0;
    this.awaitedBytes = grpcPrefixLength;
    while (at + grpcPrefixLength <= bytes.length) {
      const length = bytes.readUInt32BE(at + 1);
      const end = at + grpcPrefixLength + length;
      if (end > bytes.length || length > limits.frameBytes) {
        this.awaitedBytes = end - at;
        break;
      }
      if (bytes[at] !== 0) {
        this.take(bytes.subarray(passed, at));
        this.take(prefixGrpcMessage(decompress(bytes.subarray(at + grpcPrefixLength, end))));
        passed = end;
      }
      at = end;
    }
    this.take(bytes.subarray(passed, at));
    this.heldBytes = bytes.length - at;
    this.held = this.heldBytes > 0 ? [bytes.subarray(at)] : [];
    if (this.awaitedBytes > grpcPrefixLength + limits.frameBytes) refuseSize();
  }
}
