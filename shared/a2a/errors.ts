import type { ExchangeEnd } from '../api/traffic';
import { headerValue } from '../headers';
import { asArray, asObject, asString, isObject } from '../json';
import { type ErrorInfo, readErrorInfo } from './grpc-details';
import type { Version } from './protocol';

/** An error as the agent gave it, on any binding. */
export interface AgentError {
  /** The JSON-RPC code, where there is one. */
  code?: number;
  /** Identifies the error across bindings and versions, as `ErrorInfo.reason` does. */
  reason?: string;
  /** What the agent itself declared. Without it, `reason` comes from the code or the wording. */
  info?: ErrorInfo;
  message?: string;
}

const jsonRpcReasons: Record<number, string> = {
  [-32700]: 'PARSE_ERROR',
  [-32600]: 'INVALID_REQUEST',
  [-32601]: 'METHOD_NOT_FOUND',
  [-32602]: 'INVALID_PARAMS',
  [-32603]: 'INTERNAL_ERROR',
};

/** From -32001 downwards (§5.4). */
const a2aReasons = [
  'TASK_NOT_FOUND',
  'TASK_NOT_CANCELABLE',
  'PUSH_NOTIFICATION_NOT_SUPPORTED',
  'UNSUPPORTED_OPERATION',
  'CONTENT_TYPE_NOT_SUPPORTED',
  'INVALID_AGENT_RESPONSE',
  'EXTENDED_AGENT_CARD_NOT_CONFIGURED',
  'EXTENSION_SUPPORT_REQUIRED',
  'VERSION_NOT_SUPPORTED',
];

/** The same numbers mean other things in these two (0.1§8.2). */
const ownReasons: Partial<Record<Version, string[]>> = {
  '0.1': [
    ...a2aReasons.slice(0, 5),
    'STREAMING_NOT_SUPPORTED',
    'AUTHENTICATION_REQUIRED',
    'AUTHORIZATION_FAILED',
    'INVALID_TASK_STATE',
    'RATE_LIMIT_EXCEEDED',
    'RESOURCE_UNAVAILABLE',
  ],
  gateway: ['TARGET_AGENT_NOT_FOUND'],
};

export function reasonOfCode(code: number, version: Version): string | undefined {
  return jsonRpcReasons[code] ?? (ownReasons[version] ?? a2aReasons)[-32001 - code];
}

/** 0.3 maps no errors to REST or gRPC, so there the SDKs' wording is all that tells them apart. */
const wordings: [RegExp, string][] = [
  [/\btask\b.{0,100}(not found|not exist)|TaskNotFound|no such task|unknown task/i, 'TASK_NOT_FOUND'],
  [/(cannot be|not) ?cancell?(ed|able)/i, 'TASK_NOT_CANCELABLE'],
  [/push ?notifications? ?(is |are )?not ?supported/i, 'PUSH_NOTIFICATION_NOT_SUPPORTED'],
  [/unsupported ?operation|(operation|streaming) is not supported/i, 'UNSUPPORTED_OPERATION'],
  [/content ?type ?not ?supported|incompatible content types/i, 'CONTENT_TYPE_NOT_SUPPORTED'],
  [/extended ?(agent ?)?card ?(is )?not ?configured/i, 'EXTENDED_AGENT_CARD_NOT_CONFIGURED'],
  [/^InvalidParamsError/, 'INVALID_PARAMS'],
];

function reasonInWords(message: string | undefined): string | undefined {
  const start = message?.slice(0, 300) ?? '';
  return wordings.find(([pattern]) => pattern.test(start))?.[1];
}

function declaredInfo(details: unknown): ErrorInfo | undefined {
  for (const detail of Array.isArray(details) ? details : [details]) {
    const { reason, domain } = asObject(detail) ?? {};
    // Hand-written servers put a sentence in a field of this name.
    if (typeof reason === 'string' && /^[A-Z][A-Z\d_]+$/.test(reason))
      return { reason, domain: asString(domain) };
  }
  return undefined;
}

/** Pydantic's list of `{loc, msg}`, which Python agents give for a request that they cannot validate. */
function validationNotes(details: unknown): string | undefined {
  const notes = asArray(details)
    .slice(0, 3)
    .flatMap((detail) => {
      const { loc, msg } = asObject(detail) ?? {};
      const place = asArray(loc).filter((step) => typeof step !== 'object');
      return typeof msg === 'string' ? [[place.join('.'), msg].filter(Boolean).join(': ')] : [];
    });
  return asString(notes.join('; '));
}

/** Reads `{error: …}` in its JSON-RPC and REST forms, and the bare `{code, message}` of 0.3 and Nexent. */
export function readError(json: unknown, version: Version): AgentError {
  const inner = isObject(json) && json.error ? json.error : json;
  const error = asObject(inner) ?? { message: asString(asObject(json)?.message) ?? inner };
  const number = Number(asString(error.code) ?? (typeof error.code === 'number' ? error.code : 0));
  const code = number < 0 ? number : undefined;
  const details = error.details ?? error.data ?? error.detail;
  const info = declaredInfo(details);
  const said = [asString(error.message), asString(details) ?? validationNotes(details)];
  const message = asString([...new Set(said)].filter(Boolean).join(': '));
  const inferred = code === undefined ? reasonInWords(message) : reasonOfCode(code, version);
  return { code, reason: info?.reason ?? inferred, info, message };
}

const grpcReasons: Record<string, string> = {
  NOT_FOUND: 'TASK_NOT_FOUND',
  INVALID_ARGUMENT: 'INVALID_PARAMS',
  UNIMPLEMENTED: 'METHOD_NOT_FOUND',
  INTERNAL: 'INTERNAL_ERROR',
};

/** The error that a gRPC call ended with, if it did. */
export function readGrpcError({ grpcStatus, trailers = [] }: ExchangeEnd): AgentError | undefined {
  if (!grpcStatus?.code) return undefined;
  const info = readErrorInfo(headerValue(trailers, 'grpc-status-details-bin') ?? '');
  const message = asString(grpcStatus.details);
  return { reason: info?.reason ?? reasonInWords(message) ?? grpcReasons[grpcStatus.name], info, message };
}
