import { asArray, asObject, asString, isObject } from '../json';
import type { Version } from './protocol';

/** An error as the agent gave it, on any binding. */
export interface AgentError {
  /** The JSON-RPC code, where there is one. */
  code?: number;
  /** Identifies the error across bindings and versions, as `ErrorInfo.reason` does. */
  reason?: string;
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

/** Reads `{error: …}` in its JSON-RPC and REST forms, and the bare `{code, message}` of 0.3 and Nexent. */
export function readError(json: unknown, version: Version): AgentError {
  const error = isObject(json) && json.error ? json.error : json;
  if (!isObject(error)) return { message: asString(asObject(json)?.message) ?? asString(error) };
  const code = typeof error.code === 'number' && error.code < 0 ? error.code : undefined;
  const declared = asArray(error.details ?? error.data)
    .map((detail) => asString(asObject(detail)?.reason))
    .find(Boolean);
  return {
    code,
    reason: declared ?? (code === undefined ? undefined : reasonOfCode(code, version)),
    message: asString(error.message) ?? asString(error.detail),
  };
}
