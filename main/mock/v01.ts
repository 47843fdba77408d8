import { randomUUID } from 'node:crypto';
import { LegacyJsonRpcTransportHandler } from '@a2a-js/sdk/compat/v0_3/server';
import { A2A_ERROR_CODE, RequestMalformedError } from '@a2a-js/sdk/errors';
import { type A2ARequestHandler, ServerCallContext } from '@a2a-js/sdk/server';
import type { RequestHandler } from 'express';
import { isSettled } from '#shared/a2a/model';
import { readState } from '#shared/a2a/read';
import { excerpt } from '#shared/format';
import { asArray, asObject, asString, isObject, type JsonObject } from '#shared/json';
import { checkJsonTypes } from './corrections/json-types';
import { envelopeFault, rpcError } from './corrections/rpc-envelope';

// The SDK does not speak 0.1, so its calls are translated to 0.3, and the answers back.

/** The key, in a call's context, of the task id that a 0.1 client chose. */
export const v01TaskId = 'a2a-loupe/v01-task-id';

function sendParams({ sessionId, message, pushNotification, historyLength, metadata, id }: JsonObject) {
  const retag = ({ type, ...part }: JsonObject) => ({
    ...part,
    kind: type ?? ['text', 'file', 'data'].find((key) => key in part),
  });
  const given = asObject(message);
  const parts = Array.isArray(given?.parts)
    ? given.parts.map((part) => retag(asObject(part) ?? {}))
    : given?.parts;
  return {
    message: given && { ...given, kind: 'message', messageId: randomUUID(), contextId: sessionId, parts },
    configuration: {
      blocking: true,
      historyLength,
      pushNotificationConfig: soleConfig(id, pushNotification),
    },
    metadata,
  };
}

/** A task has one push config, so each takes the task's id and replaces the last. */
const soleConfig = (taskId: unknown, config: unknown) =>
  isObject(config) ? { ...config, id: taskId } : undefined;
const same = (params: JsonObject) => params;

const methods = new Map<string, [method: string, params: (params: JsonObject) => JsonObject]>([
  ['tasks/send', ['message/send', sendParams]],
  ['tasks/sendSubscribe', ['message/stream', sendParams]],
  ['tasks/get', ['tasks/get', same]],
  ['tasks/cancel', ['tasks/cancel', same]],
  ['tasks/resubscribe', ['tasks/resubscribe', same]],
  ['tasks/pushNotification/get', ['tasks/pushNotificationConfig/get', same]],
  [
    'tasks/pushNotification/set',
    [
      'tasks/pushNotificationConfig/set',
      ({ id, pushNotificationConfig }) => ({
        taskId: id,
        pushNotificationConfig: soleConfig(id, pushNotificationConfig),
      }),
    ],
  ],
]);

const objectsIn = (list: unknown) => asArray(list).filter(isObject);
const partsIn01 = (parts: unknown) => objectsIn(parts).map(({ kind, ...part }) => ({ type: kind, ...part }));
const messageIn01 = ({ role, parts, metadata }: JsonObject) => ({ role, parts: partsIn01(parts), metadata });

function artifactIn01({ name, description, parts, metadata }: JsonObject, index: number) {
  return { name, description, parts: partsIn01(parts), index, metadata };
}

const statesIn01: Record<string, string> = { rejected: 'failed', 'auth-required': 'input-required' };

function statusIn01(status: unknown) {
  const { state, message, timestamp } = asObject(status) ?? {};
  return {
    state: statesIn01[String(state)] ?? state,
    message: isObject(message) ? messageIn01(message) : undefined,
    timestamp,
  };
}

/** From the JSON of 0.3. */
export function taskIn01({ id, contextId, status, artifacts, history, metadata }: JsonObject): JsonObject {
  return {
    id,
    sessionId: contextId,
    status: statusIn01(status),
    artifacts: objectsIn(artifacts).map(artifactIn01),
    history: objectsIn(history).map(messageIn01),
    metadata,
  };
}

function resultIn01(result: JsonObject): JsonObject {
  if (result.kind === 'task') return taskIn01(result);
  const { id: _taskId, ...pushNotificationConfig } = asObject(result.pushNotificationConfig) ?? {};
  return { id: result.taskId, pushNotificationConfig };
}

/** A 0.1 stream has no task in it, only updates. */
function eventsIn01(id: string, event: JsonObject, indexOf: (artifactId: unknown) => number): JsonObject[] {
  const { artifact, append, lastChunk, metadata } = event;
  if (isObject(artifact)) {
    return [
      {
        id,
        artifact: { ...artifactIn01(artifact, indexOf(artifact.artifactId)), append, lastChunk },
        metadata,
      },
    ];
  }
  const status = statusIn01(event.status);
  const final = event.kind !== 'task' && isSettled(readState(status.state));
  const soFar = objectsIn(event.artifacts).map((each, index) => ({
    id,
    artifact: artifactIn01(each, index),
  }));
  return [{ id, status, final, metadata }, ...soFar];
}

export function v01Handler(
  handler: A2ARequestHandler & { artifactIndex(taskId: string, artifactId: unknown): number },
): RequestHandler {
  const transport = new LegacyJsonRpcTransportHandler(handler);
  return async (request, response) => {
    const fault = envelopeFault(request);
    if (fault) throw rpcError(A2A_ERROR_CODE.INVALID_REQUEST, fault);
    const [method, translate] = methods.get(request.body.method) ?? [];
    if (!translate) {
      throw rpcError(
        A2A_ERROR_CODE.METHOD_NOT_FOUND,
        `A2A 0.1 has no method "${excerpt(request.body.method)}".`,
      );
    }
    const taskId = asString(asObject(request.body.params)?.id);
    if (!taskId) throw new RequestMalformedError('params.id must name the task.');
    const params = translate(request.body.params);
    checkJsonTypes(params);

    const context = new ServerCallContext({ state: new Map([[v01TaskId, taskId]]) });
    const answer = await transport.handle({ ...request.body, method, params }, context);
    if (!(Symbol.asyncIterator in answer)) {
      const result = asObject(asObject(answer)?.result);
      response.json(result ? { ...answer, result: resultIn01(result) } : answer);
      return;
    }
    response.writeHead(200, { 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-cache' });
    const indexOf = (artifactId: unknown) => handler.artifactIndex(taskId, artifactId);
    for await (const envelope of answer) {
      for (const result of eventsIn01(taskId, asObject(asObject(envelope)?.result) ?? {}, indexOf)) {
        response.write(`data: ${JSON.stringify({ ...envelope, result })}\n\n`);
      }
    }
    response.end();
  };
}
