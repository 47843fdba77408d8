import * as sdk from '@a2a-js/sdk';
import { A2AService } from '@a2a-js/sdk/server/grpc';
import type { GrpcService } from './grpc-service';

interface MessageType {
  fromJSON(json: never): unknown;
  toJSON(message: never): unknown;
}

const pushConfig = sdk.TaskPushNotificationConfig;

const types: Record<string, { request: MessageType; response?: MessageType }> = {
  SendMessage: { request: sdk.SendMessageRequest, response: sdk.SendMessageResponse },
  SendStreamingMessage: { request: sdk.SendMessageRequest, response: sdk.StreamResponse },
  GetTask: { request: sdk.GetTaskRequest, response: sdk.Task },
  ListTasks: { request: sdk.ListTasksRequest, response: sdk.ListTasksResponse },
  CancelTask: { request: sdk.CancelTaskRequest, response: sdk.Task },
  SubscribeToTask: { request: sdk.SubscribeToTaskRequest, response: sdk.StreamResponse },
  CreateTaskPushNotificationConfig: { request: pushConfig, response: pushConfig },
  GetTaskPushNotificationConfig: { request: sdk.GetTaskPushNotificationConfigRequest, response: pushConfig },
  ListTaskPushNotificationConfigs: {
    request: sdk.ListTaskPushNotificationConfigsRequest,
    response: sdk.ListTaskPushNotificationConfigsResponse,
  },
  DeleteTaskPushNotificationConfig: { request: sdk.DeleteTaskPushNotificationConfigRequest },
  GetExtendedAgentCard: { request: sdk.GetExtendedAgentCardRequest, response: sdk.AgentCard },
};

export const service: GrpcService = {
  methods: Object.values(A2AService),
  chunkTextPath: [4, 3, 4, 1],
  fromJson: (method, params) => types[method]?.request.fromJSON(params as never),
  toJson: (method, direction, message) => types[method]?.[direction]?.toJSON(message as never) ?? {},
};
