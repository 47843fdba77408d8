/** Just enough protobuf to find `ErrorInfo` in a `google.rpc.Status`, for which the SDK exports no codec. */

/** The length-delimited fields of this number. Reading stops at whatever is malformed. */
function fieldsOf(message: Uint8Array, wanted: number): Uint8Array[] {
  const found: Uint8Array[] = [];
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1; at < message.length; scale *= 128) {
      const byte = message[at++] ?? 0;
      value += (byte & 127) * scale;
      if (byte < 128) break;
    }
    return value;
  };
  while (at < message.length) {
    const tag = varint();
    const [isNumber, isDelimited] = [tag % 8 === 0, tag % 8 === 2];
    if (!isNumber && !isDelimited) break;
    const length = varint();
    if (isNumber) continue;
    if (tag === wanted * 8 + 2) found.push(message.subarray(at, at + length));
    at += length;
  }
  return found;
}

function textField(message: Uint8Array, field: number): string {
  return new TextDecoder().decode(fieldsOf(message, field)[0]);
}

export interface ErrorInfo {
  reason: string;
  domain?: string;
}

/** From the `grpc-status-details-bin` trailer, in base64 (§10.6). */
export function readErrorInfo(trailer: string): ErrorInfo | undefined {
  let status: Uint8Array;
  try {
    status = Uint8Array.from(atob(trailer), (character) => character.charCodeAt(0));
  } catch {
    // Redaction may have masked a part of it.
    return undefined;
  }
  const detail = fieldsOf(status, 3).find((any) => textField(any, 1).endsWith('/google.rpc.ErrorInfo'));
  const [info] = detail ? fieldsOf(detail, 2) : [];
  const reason = info && textField(info, 1);
  return reason ? { reason, domain: textField(info, 2) || undefined } : undefined;
}
