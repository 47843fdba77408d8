import { unescape as unescapeQuery } from 'node:querystring';
import { codecFor } from '#shared/a2a/codecs/index';
import type { SendOptions } from '#shared/a2a/model';
import type { Operation, OperationName } from '#shared/a2a/operation';
import type { Endpoint } from '#shared/a2a/protocol';
import { payloadReaderFor } from '#shared/a2a/read';
import type { JudgedCall } from '#shared/a2a/rules/rule';
import { asObject, asString, asStrings, type JsonObject } from '#shared/json';

function asCount(value: unknown): number | undefined {
  return /^\d+$/.test(asString(value) ?? JSON.stringify(value)) ? Number(value) : undefined;
}

function taskIdIn(params: JsonObject, { url, binding }: Endpoint): string {
  if (binding !== 'http+json') {
    return (
      asString(params.taskId ?? params.id) ?? /^tasks\/([^/]+)/.exec(asString(params.name) ?? '')?.[1] ?? ''
    );
  }
  const segment = /.*\/tasks\/([^/:]+)/.exec(new URL(url).pathname)?.[1] ?? '';
  return unescapeQuery(segment);
}

function sendOptionsIn(params: JsonObject): SendOptions {
  const configuration = asObject(params.configuration) ?? params;
  return {
    returnImmediately: configuration.returnImmediately === true,
    acceptedOutputModes: asStrings(configuration.acceptedOutputModes),
    historyLength: asCount(configuration.historyLength),
  };
}

function operationOf(name: OperationName, params: JsonObject, endpoint: Endpoint): Operation {
  if (name === 'send' || name === 'stream') {
    return {
      name,
      message: payloadReaderFor(endpoint).message(params.message),
      options: sendOptionsIn(params),
    };
  }
  const historyLength = asCount(params.historyLength);
  if (name === 'list') return { name, filter: { historyLength } };
  const taskId = taskIdIn(params, endpoint);
  // No rule reads a push config's id or address.
  if (name === 'createPush') return { name, taskId, config: { url: '' } };
  if (name === 'getPush' || name === 'deletePush') return { name, taskId, configId: '' };
  return name === 'get' ? { name, taskId, historyLength } : { name, taskId };
}

/** Reads back, as far as the rules need it, the call that a recorded request made. */
export function recordedCall(endpoint: Endpoint, label: string, requestJson: unknown): JudgedCall {
  const body = asObject(requestJson) ?? {};
  const isRpc = endpoint.binding === 'jsonrpc';
  const query = Object.fromEntries(new URL(endpoint.url).searchParams);
  const params = isRpc ? (asObject(body.params) ?? {}) : { ...query, ...body };
  const [name] =
    Object.entries(codecFor(endpoint).operations).find(([, { method }]) => method === label) ?? [];
  const { id } = body;
  return {
    endpoint,
    operation: name ? operationOf(name as OperationName, params, endpoint) : undefined,
    requestId: isRpc && (typeof id === 'string' || typeof id === 'number') ? id : undefined,
  };
}
