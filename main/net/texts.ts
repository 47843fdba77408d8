import type { Framing } from '#shared/api/traffic';
import { delimitedFields } from '#shared/protobuf';
import { splitMessages } from './framing';

const quote = 0x22;
const backslash = 0x5c;

function* jsonTexts(batch: Buffer): Generator<Buffer> {
  for (const opening of batch.toString('latin1').matchAll(/"(?:text|content|delta)"\s{0,8}:\s{0,8}"/g)) {
    const start = opening.index + opening[0].length;
    let end = start;
    while (end < batch.length && batch[end] !== quote) end += batch[end] === backslash ? 2 : 1;
    yield batch.subarray(start, end);
  }
}

/** In both versions of a2a.proto, parts are field 4 or 5 of their owner, and a part's text is its field 1. */
function* protobufTexts(message: Buffer, depth = 0, mayBePart = false): Generator<Buffer> {
  for (const { number, start, end } of delimitedFields(message).fields) {
    const value = message.subarray(start, end);
    if (mayBePart && number === 1) yield value;
    else if (depth < 5 && number <= 5) yield* protobufTexts(value, depth + 1, depth > 0 && number >= 4);
  }
}

/** Views of the text parts in a batch, in order, found without decoding it. */
export function* textsOf(framing: Framing, batch: Buffer): Generator<Buffer> {
  if (framing !== 'grpc') yield* jsonTexts(batch);
  else for (const message of splitMessages(batch)) yield* protobufTexts(message);
}
