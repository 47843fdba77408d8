import { unescape as percentDecode } from 'node:querystring';
import type { ExchangeEnd, HeaderList } from '#shared/api/traffic';
import { headerValue } from '#shared/headers';

/** In the order of their codes. */
const names = [
  'OK',
  'CANCELLED',
  'UNKNOWN',
  'INVALID_ARGUMENT',
  'DEADLINE_EXCEEDED',
  'NOT_FOUND',
  'ALREADY_EXISTS',
  'PERMISSION_DENIED',
  'RESOURCE_EXHAUSTED',
  'FAILED_PRECONDITION',
  'ABORTED',
  'OUT_OF_RANGE',
  'UNIMPLEMENTED',
  'INTERNAL',
  'UNAVAILABLE',
  'DATA_LOSS',
  'UNAUTHENTICATED',
] as const;

type StatusName = (typeof names)[number];
export type GrpcEnd = Pick<ExchangeEnd, 'trailers' | 'grpcStatus'>;

/** gRPC's own table, for a proxy that answers in the agent's place. Any other status is UNKNOWN. */
const ofHttpStatus: Record<string, StatusName> = {
  400: 'INTERNAL',
  401: 'UNAUTHENTICATED',
  403: 'PERMISSION_DENIED',
  404: 'UNIMPLEMENTED',
  429: 'UNAVAILABLE',
  502: 'UNAVAILABLE',
  503: 'UNAVAILABLE',
  504: 'UNAVAILABLE',
};

/** The end that these trailers state, if they state one. */
export function statedEnd(trailers: HeaderList): GrpcEnd | undefined {
  const stated = headerValue(trailers, 'grpc-status');
  if (stated === undefined) return undefined;
  const code = /^\d{1,9}$/.test(stated) ? Number(stated) : names.indexOf('UNKNOWN');
  const details = percentDecode(headerValue(trailers, 'grpc-message') ?? '');
  return {
    grpcStatus: { code, name: names[code] ?? 'UNKNOWN', details },
    // Servers differ in how they escape the message, which could hide a secret from masking.
    trailers: trailers.filter(([name]) => name !== 'grpc-status' && name !== 'grpc-message'),
  };
}

/** The end of a call that is answered with something other than gRPC, such as an error page. */
export function foreignEnd(headers: HeaderList): GrpcEnd | undefined {
  const status = headerValue(headers, ':status') ?? '';
  const type = headerValue(headers, 'content-type');
  if (status === '200' && (type ?? 'application/grpc').toLowerCase().startsWith('application/grpc'))
    return undefined;
  const name = ofHttpStatus[status] ?? 'UNKNOWN';
  const details = `It is an HTTP ${status} response${type ? ` of type ${type}` : ''}, not gRPC.`;
  return { grpcStatus: { code: names.indexOf(name), name, details } };
}
