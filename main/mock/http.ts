import { legacyRestRouter } from '@a2a-js/sdk/compat/v0_3/server/express';
import { jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express, { type Express, type Request, type RequestHandler, type Response } from 'express';
import { readError } from '#shared/a2a/errors';
import { isObject } from '#shared/json';
import { browserGuard } from './browser-guard';
import { cardPaths } from './card';
import { answerRestError, answerRpcError, answerUnknownPath, sendRestError } from './corrections/http-errors';
import { checkJsonTypes } from './corrections/json-types';
import { finalOnInputRequired } from './corrections/legacy-final';
import { correctLegacyRestBody } from './corrections/legacy-proto';
import { protectNullData } from './corrections/null-data';
import { checkEnvelope, requestId, rpcError } from './corrections/rpc-envelope';
import { admit, checkTenant, cutting, StatusRefusal, tenantFault } from './gate';
import { answerGatewayError, gatewayHandler } from './gateway';
import type { MockRequestHandler } from './handler';
import { type HttpCall, readCall } from './http-call';
import { cardForLegacyClient } from './legacy-card';
import { asksForExtendedCard, type Stage } from './stage';
import { v01Handler } from './v01';
import { isLegacyRequest, negotiatedVersion, versionHeader, wireVersion } from './versions';

/** JSON-RPC's code for an error that neither it nor A2A defines. */
const serverErrorCode = -32000;

const callOf = (response: Response): HttpCall => response.locals.call;

/** Corrections that need the request's JSON before the SDK decodes it. */
const checkParams: RequestHandler = (request, response, next) => {
  const call = callOf(response);
  const params = call.binding === 'jsonrpc' ? request.body.params : (request.body ?? {});
  protectNullData(params);
  checkJsonTypes(params);
  checkTenant(call);
  next();
};

function cardFor(stage: Stage, request: Request): object {
  // The name that the caller used is the one known to reach us, also through a forwarded port.
  const json = stage.card.at(request.host ?? stage.host);
  return isLegacyRequest(request) ? cardForLegacyClient(json) : json;
}

/** The SDK would write out only the fields that it knows. */
function extendedCardRoute(stage: Stage): RequestHandler {
  return (request, response, next) => {
    const call = callOf(response);
    if (!stage.card.model.capabilities.extendedAgentCard || !asksForExtendedCard(call)) return next();
    const result = cardFor(stage, request);
    if (call.binding === 'jsonrpc') response.json({ jsonrpc: '2.0', id: requestId(request), result });
    else response.type(call.version === '1.0' ? 'application/a2a+json' : 'json').json(result);
  };
}

function bindingRouters(stage: Stage, requestHandler: MockRequestHandler) {
  const options = { requestHandler, userBuilder: UserBuilder.noAuthentication };
  const common = [checkParams, extendedCardRoute(stage), finalOnInputRequired];
  const rpc = jsonRpcHandler({ ...options, legacyCompat: { enabled: true } });
  const routers = {
    v01: express.Router().use(v01Handler(requestHandler)),
    gateway: express.Router().use(gatewayHandler(requestHandler)),
    rpc: express.Router().use(checkEnvelope, common, rpc),
    rest: express.Router().use(common, restHandler(options)),
    // The SDK's combined router would let a 0.3 call fall through to the 1.0 paths, and answer it in 1.0.
    legacyRest: express.Router().use(common, correctLegacyRestBody, legacyRestRouter(options)),
  };
  return ({ binding, version }: HttpCall) => {
    if (version === 'gateway') return routers.gateway;
    if (binding === 'jsonrpc') return version === '0.1' ? routers.v01 : routers.rpc;
    return version === '1.0' ? routers.rest : routers.legacyRest;
  };
}

function refuse(error: Error, request: Request, response: Response): void {
  if (response.closed) return;
  const isRpc = response.locals.call?.binding === 'jsonrpc';
  if (!(error instanceof StatusRefusal)) {
    if (response.locals.call?.version === 'gateway') answerGatewayError(error, request, response);
    else (isRpc ? answerRpcError : answerRestError)(error, request, response);
    return;
  }
  if (error.challenge) response.set('WWW-Authenticate', error.challenge);
  if (isRpc) answerRpcError(rpcError(serverErrorCode, error.message), request, response.status(error.status));
  else sendRestError(request, response, error.status, error);
}

/** Logs the call, and how it was answered. Every error, ours or the SDK's, leaves through `json`. */
function observe(stage: Stage, call: HttpCall, response: Response): void {
  const finish = stage.log?.begin(stage, call);
  if (!finish) return;
  let refusal: string | undefined;
  const json = response.json.bind(response);
  response.json = (body) => {
    if (response.statusCode >= 400 || (isObject(body) && body.jsonrpc && body.error))
      refusal = readError(body, call.version ?? '1.0').message;
    return json(body);
  };
  response.once('close', () =>
    finish(response.writableFinished ? String(response.statusCode) : 'Broken off', refusal),
  );
}

function cutStream(count: number, response: Response): void {
  const write = response.write.bind(response);
  const cut = () => {
    // An orderly end would pass for a stream that is complete.
    response.end = () => response;
    response.socket?.destroySoon();
  };
  response.write = cutting(count, (event: string) => write(event), cut);
}

export function httpApp(stage: Stage, requestHandler: MockRequestHandler, loopbackOnly: boolean): Express {
  const routerFor = bindingRouters(stage, requestHandler);

  async function serve(request: Request, response: Response): Promise<void> {
    const gone = new AbortController();
    response.once('close', () => gone.abort());
    const call = await readCall(stage, request, response);
    response.locals.call = call;
    observe(stage, call, response);
    // The SDK reads this header only, and letter for letter.
    const unrouted = negotiatedVersion(call.requestedVersion);
    request.headers[versionHeader] = call.binding ? wireVersion(call.version ?? '1.0') : unrouted;

    if (/^(GET|HEAD)$/.test(call.verb) && cardPaths.includes(call.localPath) && !stage.card.isGateway) {
      const { lastModified } = stage.card;
      response.set({ 'Cache-Control': 'max-age=60', 'Last-Modified': lastModified, Vary: 'A2A-Version' });
      response.json(cardFor(stage, request));
      return;
    }
    // On HTTP+JSON a tenant is part of the path.
    const isElsewhere = call.binding === 'http+json' && call.tenant && tenantFault(call);
    // A servlet container knows nothing of A2A, and nor does a gateway beyond its one path.
    const isContainers = stage.card.isGateway || Boolean(stage.behaviour.faults?.contextPath);
    if (!call.binding && isContainers) {
      response.status(404).json({ status: 404, error: 'Not Found', path: call.path });
      return;
    }
    if (!call.binding || isElsewhere) return answerUnknownPath(request, response);

    await admit(stage, call, gone.signal);
    if (call.bodyError) throw call.bodyError;
    const { cutAfter } = stage.behaviour.faults ?? {};
    if (cutAfter) cutStream(cutAfter, response);
    request.url = `${call.below ?? '/'}?${call.query}`;
    routerFor(call)(request, response, (error) =>
      error instanceof Error ? refuse(error, request, response) : answerUnknownPath(request, response),
    );
  }

  return express()
    .disable('x-powered-by')
    .use(browserGuard(loopbackOnly), (request, response) =>
      serve(request, response).catch((error) => refuse(error, request, response)),
    );
}
