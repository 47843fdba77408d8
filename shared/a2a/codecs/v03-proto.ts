import { isObject, type JsonObject } from '../../json';
import { fail } from '../../problem';
import type { Part } from '../model';
import type { Send } from '../operation';
import type { Codec } from './codec';
import { omittedMediaType, writeLegacyPushConfig } from './legacy';
import { protoEnum } from './v1';

function writePart(part: Part): JsonObject {
  if (part.kind === 'text') return { text: part.text };
  if (part.kind === 'file') {
    return { file: { fileWithBytes: part.base64, fileWithUri: part.url, mimeType: part.mediaType } };
  }
  if (!isObject(part.data)) {
    fail(
      'invalid-input',
      'On 0.3 HTTP+JSON and gRPC, data must be a JSON object.',
      'Wrap the value in an object, or switch to a 1.0 interface.',
    );
  }
  return { data: { data: part.data } };
}

function sendParams({ message, options }: Send): JsonObject {
  const { parts, role, referenceTaskIds: _noSuchField, ...rest } = message;
  return {
    message: { ...rest, role: protoEnum('ROLE', role), content: parts.map(writePart) },
    configuration: {
      acceptedOutputModes: options.acceptedOutputModes,
      blocking: !options.returnImmediately,
      historyLength: options.historyLength,
      pushNotification: options.pushConfig && writeLegacyPushConfig(options.pushConfig),
    },
    metadata: options.metadata,
  };
}

const taskName = (taskId: string) => `tasks/${taskId}`;
const configName = (taskId: string, configId: string) =>
  `tasks/${taskId}/pushNotificationConfigs/${configId}`;
const byTask = ({ taskId }: { taskId: string }) => ({ name: taskName(taskId) });
const byConfig = ({ taskId, configId }: { taskId: string; configId: string }) => ({
  name: configName(taskId, configId),
});

/** ProtoJSON of the 0.3 proto, on HTTP+JSON and gRPC. */
export const v03Proto: Codec = {
  operations: {
    send: { method: 'SendMessage', params: sendParams },
    stream: { method: 'SendStreamingMessage', params: sendParams },
    get: {
      method: 'GetTask',
      params: ({ taskId, historyLength }) => ({ name: taskName(taskId), historyLength }),
    },
    cancel: { method: 'CancelTask', params: byTask },
    subscribe: { method: 'TaskSubscription', params: byTask },
    createPush: {
      method: 'CreateTaskPushNotificationConfig',
      params: ({ taskId, config }) => {
        // The proto requires an id. The JSON-RPC binding's default is the task's.
        const id = config.id ?? taskId;
        return {
          parent: taskName(taskId),
          configId: id,
          config: {
            name: configName(taskId, id),
            pushNotificationConfig: writeLegacyPushConfig({ ...config, id }),
          },
        };
      },
    },
    getPush: { method: 'GetTaskPushNotificationConfig', params: byConfig },
    listPush: {
      method: 'ListTaskPushNotificationConfig',
      params: ({ taskId }) => ({ parent: taskName(taskId) }),
    },
    deletePush: { method: 'DeleteTaskPushNotificationConfig', params: byConfig },
    extendedCard: { method: 'GetAgentCard', params: () => ({}) },
  },
  omits: ({ message: { parts, referenceTaskIds } }) => [
    parts.some((part) => part.kind === 'file' && part.name) && 'file names',
    parts.some((part) => part.metadata) && 'the metadata of parts',
    omittedMediaType(parts),
    Boolean(referenceTaskIds?.length) && 'referenced tasks',
  ],
};
