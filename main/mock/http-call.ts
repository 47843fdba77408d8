import express, { type Request, type Response } from 'express';
import { pairHeaders } from '#shared/headers';
import { asObject, asString } from '#shared/json';
import { limits } from '#shared/limits';
import { envelopeFault } from './corrections/rpc-envelope';
import { contextPathOf, findRoute, splitTenant } from './routes';
import type { Call, Stage } from './stage';
import { chooseVersion, versionHeader } from './versions';

export interface HttpCall extends Call {
  /** The path without the context path. */
  localPath: string;
  /** On HTTP+JSON, the path below the interface's. */
  below?: string;
  bodyError?: Error;
}

const bodies = new WeakMap<object, Buffer>();
const keep = (request: object, _response: unknown, bytes: Buffer) => void bodies.set(request, bytes);

/** They run before the SDK's own reader, which stops at 100 kB and skips a body that is read already. */
const readJson = express.json({
  limit: limits.frameBytes,
  type: ['json', '+json'],
  strict: false,
  verify: keep,
});
const readOther = express.raw({ limit: limits.frameBytes, type: () => true, verify: keep });

/** A body of another type is read for the log alone. */
async function readBody(request: Request, response: Response): Promise<Error | undefined> {
  const isJson = Boolean(request.is(['json', '+json']));
  const error = await new Promise((resolve) => (isJson ? readJson : readOther)(request, response, resolve));
  if (!isJson) request.body = undefined;
  return error instanceof Error ? error : undefined;
}

/** Reads a request as far as it can be read, and refuses nothing. */
export async function readCall(stage: Stage, request: Request, response: Response): Promise<HttpCall> {
  const bodyError = await readBody(request, response);
  const { path, method: verb } = request;
  const query = new URLSearchParams(/\?(.*)/s.exec(request.url)?.[1]);
  const contextPath = contextPathOf(stage.behaviour.faults?.contextPath);
  const isInContext = `${path}/`.startsWith(`${contextPath}/`);
  const localPath = isInContext ? path.slice(contextPath.length) : path;
  const route = isInContext ? findRoute(stage.card.served, verb, localPath) : undefined;
  const call = {
    verb,
    path,
    localPath,
    query,
    headers: pairHeaders(request.rawHeaders),
    text: () => bodies.get(request)?.toString() ?? '',
    // A query parameter may stand in for the header (§3.6.1).
    requestedVersion: request.header(versionHeader) || query.get('A2A-Version') || undefined,
    bodyError,
    served: [],
    ...route,
  };
  if (!route) return call;

  const body = asObject(request.body);
  const versions = route.served.map(({ version }) => version);
  // The parser's own message quotes the body, which may hold a credential.
  const unreadable = bodyError && 'The body cannot be read as JSON.';
  if (route.below) {
    const version = chooseVersion(versions, call.requestedVersion);
    const target = version === '1.0' ? splitTenant(route.below) : { method: route.below };
    return { ...call, ...target, version, params: body, malformed: unreadable };
  }
  const method = asString(body?.method);
  const params = asObject(body?.params);
  return {
    ...call,
    method,
    params,
    version: chooseVersion(versions, call.requestedVersion, method),
    tenant: asString(params?.tenant),
    malformed: unreadable ?? envelopeFault(request),
  };
}
