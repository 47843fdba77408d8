import type { JsonObject } from '../../json';
import type { Send } from '../operation';
import type { Codec } from './codec';
import { omittedMediaType, writeLegacyPushConfig, writeTaggedPart } from './legacy';

function sendParams({ message, options }: Send): JsonObject {
  return {
    message: {
      kind: 'message',
      ...message,
      parts: message.parts.map((part) => writeTaggedPart('kind', part)),
    },
    configuration: {
      // Early 0.2 requires the list, and servers disagree on the default of `blocking`.
      acceptedOutputModes: options.acceptedOutputModes ?? [],
      blocking: !options.returnImmediately,
      historyLength: options.historyLength,
      pushNotificationConfig: options.pushConfig && writeLegacyPushConfig(options.pushConfig),
    },
    metadata: options.metadata,
  };
}

const byTask = ({ taskId }: { taskId: string }) => ({ id: taskId });
const byConfig = ({ taskId, configId }: { taskId: string; configId: string }) => ({
  id: taskId,
  pushNotificationConfigId: configId,
});

/** JSON-RPC in 0.2 and 0.3. */
export const v03Rpc: Codec = {
  operations: {
    send: { method: 'message/send', params: sendParams },
    stream: { method: 'message/stream', params: sendParams },
    get: { method: 'tasks/get', params: ({ taskId, historyLength }) => ({ id: taskId, historyLength }) },
    cancel: { method: 'tasks/cancel', params: byTask },
    subscribe: { method: 'tasks/resubscribe', params: byTask },
    createPush: {
      method: 'tasks/pushNotificationConfig/set',
      params: ({ taskId, config }) => ({ taskId, pushNotificationConfig: writeLegacyPushConfig(config) }),
    },
    getPush: { method: 'tasks/pushNotificationConfig/get', params: byConfig },
    listPush: { method: 'tasks/pushNotificationConfig/list', params: byTask },
    deletePush: { method: 'tasks/pushNotificationConfig/delete', params: byConfig },
    extendedCard: { method: 'agent/getAuthenticatedExtendedCard', params: () => ({}) },
  },
  omits: ({ message }) => [omittedMediaType(message.parts)],
};
