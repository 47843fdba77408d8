import { asArray, asObject, type JsonObject } from '#shared/json';
import { delimitedFields } from '#shared/protobuf';

/** The bytes of one message that lie around the field in which the text is. */
interface Layer {
  before: Uint8Array;
  after: Uint8Array;
}

function holdsAt(bytes: Buffer, at: number, expected: Uint8Array): boolean {
  for (let index = 0; index < expected.length; index++)
    if (bytes[at + index] !== expected[index]) return false;
  return true;
}

/** Undefined unless each field of the path is there exactly once. */
function layersOf(message: Buffer, [number, ...inner]: number[]): Layer[] | undefined {
  if (number === undefined) return [];
  const { fields, isWhole } = delimitedFields(message);
  const [field, another] = fields.filter((each) => each.number === number);
  if (!field || another || !isWhole) return undefined;
  const layers = layersOf(message.subarray(field.start, field.end), inner);
  const layer = { before: message.subarray(0, field.lengthAt), after: message.subarray(field.end) };
  return layers && [layer, ...layers];
}

/**
 * Most chunks of a stream are the one before with another text. Comparing their bytes with one that has been
 * decoded takes a fraction of the time of decoding them.
 */
export class ChunkPattern {
  private constructor(
    private readonly layers: Layer[],
    private readonly update: JsonObject,
    private readonly artifact: JsonObject,
    private readonly part: JsonObject,
  ) {}

  /** `path` holds the field numbers from a stream's message down to the text of a part of its artifact. */
  static of(message: Buffer, json: unknown, path: number[]): ChunkPattern | undefined {
    const update = asObject(asObject(json)?.artifactUpdate);
    const artifact = asObject(update?.artifact);
    const part = asObject(asArray(artifact?.parts)[0]);
    if (!update || !artifact || typeof part?.text !== 'string') return undefined;
    const layers = layersOf(message, path);
    return layers && new ChunkPattern(layers, update, artifact, part);
  }

  /** The message as ProtoJSON, if it differs from the pattern in nothing but its text. */
  read(message: Buffer): JsonObject | undefined {
    let start = 0;
    let end = message.length;
    for (const { before, after } of this.layers) {
      end -= after.length;
      if (!holdsAt(message, start, before) || !holdsAt(message, end, after)) return undefined;
      start += before.length;
      // The field's length is a varint, which must account for all that lies between.
      let length = 0;
      for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
        if (shift > 21) return undefined;
        byte = message[start++] ?? 0;
        length |= (byte & 0x7f) << shift;
      }
      if (start + length !== end) return undefined;
    }
    const parts = [{ ...this.part, text: message.toString('utf8', start, end) }];
    return { artifactUpdate: { ...this.update, artifact: { ...this.artifact, parts } } };
  }
}
