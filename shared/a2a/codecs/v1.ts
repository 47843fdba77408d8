import type { JsonObject } from '../../json';
import type { Message, Part, PushConfig } from '../model';
import type { Send } from '../operation';
import type { Codec } from './codec';

export function protoEnum(prefix: 'ROLE' | 'TASK_STATE', value: string): string {
  return `${prefix}_${value === 'unknown' ? 'UNSPECIFIED' : value.toUpperCase().replaceAll('-', '_')}`;
}

function content(part: Part): JsonObject {
  if (part.kind === 'text') return { text: part.text };
  if (part.kind === 'data') return { data: part.data };
  return { raw: part.base64, url: part.url, filename: part.name };
}

function writeMessage(message: Message): JsonObject {
  return {
    ...message,
    role: protoEnum('ROLE', message.role),
    parts: message.parts.map((part) => ({
      ...content(part),
      mediaType: part.mediaType,
      metadata: part.metadata,
    })),
  };
}

function writePushConfig({ id, url, token, authentication }: PushConfig): JsonObject {
  return { id, url, token, authentication };
}

function sendParams({ message, options }: Send): JsonObject {
  const configuration = {
    acceptedOutputModes: options.acceptedOutputModes,
    historyLength: options.historyLength,
    returnImmediately: options.returnImmediately || undefined,
    taskPushNotificationConfig: options.pushConfig && writePushConfig(options.pushConfig),
  };
  const configured = Object.values(configuration).some((value) => value !== undefined);
  return {
    message: writeMessage(message),
    configuration: configured ? configuration : undefined,
    metadata: options.metadata,
  };
}

/** ProtoJSON of 1.0, on all three bindings. */
export const v1: Codec = {
  operations: {
    send: { method: 'SendMessage', params: sendParams },
    stream: { method: 'SendStreamingMessage', params: sendParams },
    get: { method: 'GetTask', params: ({ taskId, historyLength }) => ({ id: taskId, historyLength }) },
    list: {
      method: 'ListTasks',
      params: ({ filter: { state, ...rest } }) => ({
        ...rest,
        status: state && protoEnum('TASK_STATE', state),
      }),
    },
    cancel: { method: 'CancelTask', params: ({ taskId }) => ({ id: taskId }) },
    subscribe: { method: 'SubscribeToTask', params: ({ taskId }) => ({ id: taskId }) },
    createPush: {
      method: 'CreateTaskPushNotificationConfig',
      params: ({ taskId, config }) => ({ taskId, ...writePushConfig(config) }),
    },
    getPush: {
      method: 'GetTaskPushNotificationConfig',
      params: ({ taskId, configId }) => ({ taskId, id: configId }),
    },
    listPush: { method: 'ListTaskPushNotificationConfigs', params: ({ taskId }) => ({ taskId }) },
    deletePush: {
      method: 'DeleteTaskPushNotificationConfig',
      params: ({ taskId, configId }) => ({ taskId, id: configId }),
    },
    extendedCard: { method: 'GetExtendedAgentCard', params: () => ({}) },
  },
};
