import { LegacyA2AService } from '@a2a-js/sdk/compat/v0_3/server/grpc';
import type { ServiceDefinition } from '@grpc/grpc-js';
import type { Request, RequestHandler } from 'express';
import { asObject, type JsonObject } from '#shared/json';
import { withFinal } from './legacy-final';

// What the SDK loses when it translates the 0.3 proto, which both gRPC and HTTP+JSON use.

/** A send's `historyLength` does not survive the translation, so it crosses in the metadata, which does. */
const historyLengthKey = 'a2a-loupe/historyLength';

interface LegacySend {
  configuration?: { historyLength?: number };
  metadata?: JsonObject;
}

function carryHistoryLength<Send extends LegacySend>(send: Send): Send {
  // This proto cannot tell 0 from absent, and says that both mean no limit.
  const historyLength = Number(send.configuration?.historyLength);
  return historyLength
    ? { ...send, metadata: { ...send.metadata, [historyLengthKey]: historyLength } }
    : send;
}

export function restoreHistoryLength<Send extends LegacySend>(send: Send): Send {
  const { [historyLengthKey]: historyLength, ...metadata } = send.metadata ?? {};
  if (typeof historyLength !== 'number') return send;
  return { ...send, metadata, configuration: { ...send.configuration, historyLength } };
}

function correctedBody({ body, path }: Request): unknown {
  const taskName = /^\/v1\/(tasks\/[^/]+)\/pushNotificationConfigs$/.exec(path)?.[1];
  if (!taskName) return body && carryHistoryLength(body);
  // The SDK wants the task named again in the body. The prose wraps that body in `config`; the proto does not.
  return { ...(asObject(body?.config) ?? body), name: decodeURIComponent(taskName) };
}

export const correctLegacyRestBody: RequestHandler = (request, _response, next) => {
  request.body = correctedBody(request);
  next();
};

function reading<Message>(
  method: { requestDeserialize(bytes: Buffer): Message },
  correct: (read: Message) => unknown,
) {
  return { requestDeserialize: (bytes: Buffer) => correct(method.requestDeserialize(bytes)) };
}

const { sendMessage, sendStreamingMessage, taskSubscription, getTask } = LegacyA2AService;
const createConfig = LegacyA2AService.createTaskPushNotificationConfig;

export const correctedLegacyService: ServiceDefinition = {
  ...LegacyA2AService,
  sendMessage: { ...sendMessage, ...reading(sendMessage, carryHistoryLength) },
  sendStreamingMessage: {
    ...sendStreamingMessage,
    ...reading(sendStreamingMessage, carryHistoryLength),
    responseSerialize: (event) => sendStreamingMessage.responseSerialize(withFinal(event)),
  },
  taskSubscription: {
    ...taskSubscription,
    responseSerialize: (event) => taskSubscription.responseSerialize(withFinal(event)),
  },
  getTask: {
    ...getTask,
    // The SDK reads an absent length as 0, and so never returns any history.
    ...reading(getTask, (request) => ({ ...request, historyLength: request.historyLength || undefined })),
  },
  createTaskPushNotificationConfig: {
    ...createConfig,
    // The SDK ignores `config_id`.
    ...reading(createConfig, (request) => {
      const config = request.config?.pushNotificationConfig;
      if (config) config.id ||= request.configId;
      return request;
    }),
  },
};
