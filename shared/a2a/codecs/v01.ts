import type { JsonObject } from '../../json';
import type { Send } from '../operation';
import type { Codec } from './codec';
import { omittedMediaType, writeLegacyPushConfig, writeTaggedPart } from './legacy';

function sendParams({ message, options }: Send): JsonObject {
  return {
    // Only in 0.1 does the client name a new task. The message's id, which has no field here, serves.
    id: message.taskId ?? message.messageId,
    sessionId: message.contextId,
    message: {
      role: message.role,
      parts: message.parts.map((part) => writeTaggedPart('type', part)),
      metadata: message.metadata,
    },
    acceptedOutputModes: options.acceptedOutputModes,
    historyLength: options.historyLength,
    pushNotification: options.pushConfig && writeLegacyPushConfig(options.pushConfig),
    metadata: options.metadata,
  };
}

const byTask = ({ taskId }: { taskId: string }) => ({ id: taskId });

export const v01: Codec = {
  operations: {
    send: { method: 'tasks/send', params: sendParams },
    stream: { method: 'tasks/sendSubscribe', params: sendParams },
    get: { method: 'tasks/get', params: ({ taskId, historyLength }) => ({ id: taskId, historyLength }) },
    cancel: { method: 'tasks/cancel', params: byTask },
    subscribe: { method: 'tasks/resubscribe', params: byTask },
    createPush: {
      method: 'tasks/pushNotification/set',
      params: ({ taskId, config }) => ({ id: taskId, pushNotificationConfig: writeLegacyPushConfig(config) }),
    },
    getPush: { method: 'tasks/pushNotification/get', params: byTask },
  },
  omits: ({ message, options }) => [
    omittedMediaType(message.parts),
    Boolean(message.referenceTaskIds?.length) && 'referenced tasks',
    Boolean(options.returnImmediately) && 'returning immediately',
  ],
};
