import { legacyRestRouter } from '@a2a-js/sdk/compat/v0_3/server/express';
import type { A2ARequestHandler } from '@a2a-js/sdk/server';
import { jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express, { type Express, type Request, type RequestHandler, type Router } from 'express';
import { limits } from '#shared/limits';
import { browserGuard } from './browser-guard';
import { cardRoute, type MockCard, paths } from './card';
import { answerRestError, answerRpcError, answerUnknownPath } from './corrections/http-errors';
import { checkJsonTypes } from './corrections/json-types';
import { finalOnInputRequired } from './corrections/legacy-final';
import { correctLegacyRestBody } from './corrections/legacy-proto';
import { protectNullData } from './corrections/null-data';
import { checkEnvelope } from './corrections/rpc-envelope';
import { requireKnownVersion, settleVersion } from './corrections/version';
import { isLegacyRequest } from './versions';

const userBuilder = UserBuilder.noAuthentication;

/** It runs before the SDK's own reader, which stops at 100 kB and skips a body that is read already. */
const readBody = express.json({ limit: limits.frameBytes, type: ['json', '+json'], strict: false });

export function httpApp(
  card: MockCard,
  requestHandler: A2ARequestHandler,
  { loopbackOnly }: { loopbackOnly: boolean },
): Express {
  return express()
    .disable('x-powered-by')
    .use(browserGuard(loopbackOnly), settleVersion)
    .get(paths.card, cardRoute(card))
    .use(paths.jsonRpc, jsonRpcRouter(requestHandler))
    .use(paths.rest, restRouter(requestHandler))
    .use(answerUnknownPath, answerRestError);
}

/** Corrections that need the request's JSON before the SDK decodes it. */
function correctParams(paramsOf: (request: Request) => unknown): RequestHandler {
  return (request, _response, next) => {
    const params = paramsOf(request);
    protectNullData(params);
    checkJsonTypes(params);
    next();
  };
}

function jsonRpcRouter(requestHandler: A2ARequestHandler): Router {
  const checkParams = correctParams(({ body }) => body.params);
  const sdk = jsonRpcHandler({ requestHandler, userBuilder, legacyCompat: { enabled: true } });
  return express
    .Router()
    .post('/', readBody, requireKnownVersion, checkEnvelope, checkParams, finalOnInputRequired)
    .use(sdk, answerRpcError);
}

function restRouter(requestHandler: A2ARequestHandler): Router {
  const checkParams = correctParams(({ body }) => body ?? {});
  const options = { requestHandler, userBuilder };
  const current = restHandler(options);
  const legacy = express.Router().use(correctLegacyRestBody, legacyRestRouter(options));
  // The SDK's combined router would let a 0.3 call fall through to the 1.0 paths, and answer it in 1.0.
  const sdk: RequestHandler = (request, response, next) =>
    (isLegacyRequest(request) ? legacy : current)(request, response, next);
  return express.Router().use(readBody, requireKnownVersion, checkParams, finalOnInputRequired, sdk);
}
