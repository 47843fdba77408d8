import { randomUUID } from 'node:crypto';
import { Part, SendMessageRequest, type Task } from '@a2a-js/sdk';
import { A2A_ERROR_CODE, TaskNotFoundError, toJsonRpcError } from '@a2a-js/sdk/errors';
import { ServerCallContext } from '@a2a-js/sdk/server';
import type { Request, RequestHandler, Response } from 'express';
import { excerpt } from '#shared/format';
import { asObject, asString, type JsonObject } from '#shared/json';
import { answerRpcError } from './corrections/http-errors';
import { envelopeFault, requestId, rpcError } from './corrections/rpc-envelope';
import type { MockRequestHandler } from './handler';
import { stateOf } from './states';
import { dataPart, textPart } from './turn';
import { v01TaskId } from './v01';

const invalid = (message: string) => rpcError(A2A_ERROR_CODE.INVALID_REQUEST, message);

export function gatewaySendFault({ targetAgentId, input }: JsonObject): string | undefined {
  if (!asString(targetAgentId)) return 'The request has no targetAgentId.';
  return input === undefined ? 'The request has no input.' : undefined;
}

/** Unlike any release, a gateway gives its errors an HTTP status. */
export function answerGatewayError(error: Error, request: Request, response: Response): void {
  const isUnknownAgent = toJsonRpcError(error).code === A2A_ERROR_CODE.TASK_NOT_FOUND;
  answerRpcError(error, request, response.status(isUnknownAgent ? 404 : 400));
}

/** The dialect has four states. It cannot ask a question, so that ends its task too. */
const statuses: Record<string, string> = {
  submitted: 'CREATED',
  working: 'WORKING',
  completed: 'COMPLETED',
  'input-required': 'COMPLETED',
};

/** The text of an answer is `result`, and the fields of its data stand beside that. */
function resultOf(task: Task): JsonObject {
  const answered = task.artifacts.flatMap(({ parts }) => parts);
  const parts = answered.length > 0 ? answered : (task.status?.message?.parts ?? []);
  const written = parts.map((part) => asObject(Part.toJSON(part)) ?? {});
  const text = written.map((part) => asString(part.text) ?? '').join('');
  const data = written.find((part) => 'data' in part)?.data;
  return {
    ...(asObject(data) ?? { data }),
    ...(text && { result: text }),
    taskId: task.id,
    status: statuses[stateOf(task)] ?? 'FAILED',
  };
}

/** The `gateway` dialect. It answers for any target agent. */
export function gatewayHandler(handler: MockRequestHandler): RequestHandler {
  async function send(params: JsonObject): Promise<JsonObject> {
    const fault = gatewaySendFault(params);
    if (fault) throw invalid(fault);
    const { input } = params;
    const request = SendMessageRequest.fromJSON({
      message: { messageId: randomUUID(), role: 'ROLE_USER' },
      configuration: { returnImmediately: true },
    });
    request.message?.parts.push(typeof input === 'string' ? textPart(input) : dataPart(input));
    // As in 0.1, a task that is named beforehand rules out an answer with no task.
    const taskId = randomUUID();
    await handler.sendMessage(request, new ServerCallContext({ state: new Map([[v01TaskId, taskId]]) }));
    return { taskId, status: 'CREATED' };
  }

  async function answer(method: string, params: JsonObject): Promise<JsonObject> {
    if (method === 'tasks/send') return send(params);
    const task = {
      id: asString(params.taskId) ?? asString(params.id) ?? '',
      tenant: '',
      metadata: undefined,
    };
    if (method === 'tasks/get') return resultOf(await handler.getTask(task));
    if (method === 'tasks/cancel') return resultOf(await handler.cancelTask(task));
    throw rpcError(A2A_ERROR_CODE.METHOD_NOT_FOUND, `A gateway has no method "${excerpt(method)}".`);
  }

  return async (request, response) => {
    const fault = envelopeFault(request);
    if (fault) throw invalid(fault);
    const result = await answer(request.body.method, asObject(request.body.params) ?? {}).catch((error) => {
      // Its code would say that the target agent is unknown.
      throw error instanceof TaskNotFoundError ? invalid(error.message) : error;
    });
    response.json({ jsonrpc: '2.0', id: requestId(request), result });
  };
}
