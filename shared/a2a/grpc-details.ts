import { delimitedFields } from '../protobuf';

/** Finds `ErrorInfo` in a `google.rpc.Status`, for which the SDK exports no codec. */

function fieldsOf(message: Uint8Array, wanted: number): Uint8Array[] {
  const found = delimitedFields(message).fields.filter(({ number }) => number === wanted);
  return found.map(({ start, end }) => message.subarray(start, end));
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
