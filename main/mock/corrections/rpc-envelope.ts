import { isLegacyJsonRpcMethod, isV1JsonRpcMethod } from '@a2a-js/sdk/compat/v0_3';
import { A2A_ERROR_CODE, JsonRpcTransportError } from '@a2a-js/sdk/errors';
import type { Request, RequestHandler } from 'express';
import { excerpt } from '#shared/format';
import { asObject, asString } from '#shared/json';
import { isLegacyRequest } from '../versions';

/** An error of JSON-RPC itself. It has no A2A reason, so it carries no ErrorInfo. */
export function rpcError(code: number, message: string): Error {
  return new JsonRpcTransportError({ jsonrpc: '2.0', id: null, error: { code, message } });
}

export function requestId(request: Request): string | number | null {
  const id = asObject(request.body)?.id;
  return typeof id === 'string' || (typeof id === 'number' && Number.isInteger(id)) ? id : null;
}

export function envelopeFault(request: Request): string | undefined {
  const body = asObject(request.body);
  if (!body) return 'Post one JSON-RPC request object as application/json. Batches are not supported.';
  if (body.jsonrpc !== '2.0') return '"jsonrpc" must be "2.0".';
  if (!asString(body.method)) return '"method" must be a string.';
  if ((body.id ?? null) !== requestId(request)) return '"id" must be a string or a whole number.';
  return undefined;
}

function unknownMethod(method: string): string {
  if (isV1JsonRpcMethod(method)) return `${method} belongs to A2A 1.0. Send the header A2A-Version: 1.0.`;
  if (isLegacyJsonRpcMethod(method)) return `${method} belongs to A2A 0.3. Send the header A2A-Version: 0.3.`;
  return `There is no method "${excerpt(method)}".`;
}

/** The SDK answers -32602 to a bad envelope, and to any call without params, whatever its method (§9.5). */
export const checkEnvelope: RequestHandler = (request, _response, next) => {
  const fault = envelopeFault(request);
  if (fault) throw rpcError(A2A_ERROR_CODE.INVALID_REQUEST, fault);
  const { method } = request.body;
  const isKnown = isLegacyRequest(request) ? isLegacyJsonRpcMethod(method) : isV1JsonRpcMethod(method);
  if (!isKnown) throw rpcError(A2A_ERROR_CODE.METHOD_NOT_FOUND, unknownMethod(method));
  request.body.params ??= {};
  next();
};
