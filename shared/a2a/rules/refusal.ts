import type { ExchangeEnd } from '../../api/traffic';
import { asArray, asObject, asString, isObject, type JsonObject } from '../../json';
import type { Payload } from '../payload';

/** An error as it was on the wire, on any binding. Unlike an `AgentError`, nothing in it is inferred. */
export interface Refusal {
  /** The HTTP status, when that is an error's. */
  status?: number;
  grpcStatus?: string;
  /** The error object. Absent on gRPC, and when the body has none. */
  error?: JsonObject;
  /** Whether it is under `error`, and not the body itself. */
  nested?: boolean;
  pointer?: string;
  /** Its `google.rpc.ErrorInfo`. */
  info?: { reason?: unknown; domain?: unknown };
  /** All that it says. */
  text: string;
}

export function httpRefusal(status: number, payload?: Payload): Refusal {
  const body = asObject(payload?.json);
  const nested = isObject(body?.error);
  const error = asObject(body?.error) ?? body;
  const info = asArray(error?.details ?? error?.data)
    .filter(isObject)
    .find((detail) => 'reason' in detail || asString(detail['@type'])?.endsWith('ErrorInfo'));
  const pointer = nested ? '/error' : undefined;
  return {
    status: status >= 400 ? status : undefined,
    error,
    nested,
    pointer,
    info,
    text: payload?.text ?? '',
  };
}

export function grpcRefusal(status: NonNullable<ExchangeEnd['grpcStatus']>, info: Refusal['info']): Refusal {
  return { grpcStatus: status.name, info, text: status.details };
}

/** Gateways in front of an agent answer these, in a form of their own. */
export function isAuthRefusal({ status, grpcStatus }: Refusal): boolean {
  return (
    status === 401 || status === 403 || grpcStatus === 'UNAUTHENTICATED' || grpcStatus === 'PERMISSION_DENIED'
  );
}
