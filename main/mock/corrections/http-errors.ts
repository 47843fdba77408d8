import { toLegacyHTTPError } from '@a2a-js/sdk/compat/v0_3/server';
import {
  A2A_ERROR_CODE,
  A2AError,
  RequestMalformedError,
  restStatusFor,
  toJsonRpcError,
  toRestErrorBody,
} from '@a2a-js/sdk/errors';
import type { Request, Response } from 'express';
import { excerpt, formatBytes } from '#shared/format';
import { limits } from '#shared/limits';
import { isLegacyRequest } from '../versions';
import { requestId, rpcError } from './rpc-envelope';

// Left to itself, Express answers these with an HTML page that shows a stack trace.

/** Express marks what was the caller's fault with a 4xx status, and its body reader adds a type. */
type Thrown = Error & { status?: number; type?: string };

function asA2AError(error: Thrown): Error {
  if (error instanceof A2AError || !error.status || error.status >= 500) return error;
  if (error.type !== 'entity.too.large') return new RequestMalformedError(error.message);
  return new RequestMalformedError(
    `The request is larger than the limit of ${formatBytes(limits.frameBytes)}.`,
  );
}

export function answerRpcError(thrown: Thrown, request: Request, response: Response): void {
  const isBrokenJson = thrown.type === 'entity.parse.failed';
  const cause = isBrokenJson ? rpcError(A2A_ERROR_CODE.PARSE_ERROR, thrown.message) : asA2AError(thrown);
  const error = isLegacyRequest(request) ? toLegacyHTTPError(cause) : toJsonRpcError(cause);
  response.json({ jsonrpc: '2.0', id: requestId(request), error });
}

export function answerRestError(thrown: Thrown, request: Request, response: Response): void {
  const error = asA2AError(thrown);
  sendRestError(request, response, restStatusFor(error), error);
}

export function answerUnknownPath(request: Request, response: Response): void {
  const message = `Nothing answers ${request.method} ${excerpt(request.originalUrl.replace(/\?.*/s, ''))} in this A2A version.`;
  const isLegacy = isLegacyRequest(request);
  const error = isLegacy
    ? rpcError(
        A2A_ERROR_CODE.METHOD_NOT_FOUND,
        `${message} Without the header A2A-Version: 1.0, that is 0.3.`,
      )
    : new Error(message);
  sendRestError(request, response, 404, error);
}

export function sendRestError(request: Request, response: Response, status: number, error: Error): void {
  response.status(status);
  if (isLegacyRequest(request)) response.json(toLegacyHTTPError(error));
  else response.type('application/a2a+json').json(toRestErrorBody(error, status));
}
