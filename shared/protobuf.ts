/** Just enough protobuf to find a field among the bytes of a message. The SDK's codecs decode whole ones. */

interface DelimitedField {
  number: number;
  /** Where its length is written, just after its tag. */
  lengthAt: number;
  start: number;
  end: number;
}

/** The strings, bytes and messages in a message. Reading stops at a fixed-width field, or what is malformed. */
export function delimitedFields(message: Uint8Array): { fields: DelimitedField[]; isWhole: boolean } {
  const fields: DelimitedField[] = [];
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let weight = 1; at < message.length; weight *= 128) {
      const byte = message[at++] ?? 0;
      value += (byte & 0x7f) * weight;
      if (byte < 0x80) break;
    }
    return value;
  };
  while (at < message.length) {
    const tag = varint();
    const lengthAt = at;
    const size = varint();
    if (tag % 8 === 0) continue;
    if (tag % 8 !== 2 || !(at + size <= message.length)) return { fields, isWhole: false };
    fields.push({ number: tag >> 3, lengthAt, start: at, end: at + size });
    at += size;
  }
  return { fields, isWhole: true };
}
