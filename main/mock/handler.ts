import type {
  AgentCard,
  GetExtendedAgentCardRequest,
  GetTaskPushNotificationConfigRequest,
  GetTaskRequest,
  ListTasksRequest,
  SendMessageRequest,
  SubscribeToTaskRequest,
} from '@a2a-js/sdk';
import { ExtendedAgentCardNotConfiguredError } from '@a2a-js/sdk/errors';
import {
  DefaultExecutionEventBusManager,
  DefaultRequestHandler,
  type ExecutionEventBusManager,
  type ServerCallContext,
} from '@a2a-js/sdk/server';
import { restoreHistoryLength } from './corrections/legacy-proto';
import { restoreNullData } from './corrections/null-data';
import { checkContinues, checkHistoryLength, checkMessage, checkUnfinished } from './corrections/send-checks';
import type { MockExecutor } from './executor';
import { RecentTasks } from './task-store';
import { checkWebhook, Webhooks } from './webhooks';

/** Buses by task id alone, as the tasks are kept, so that forgetting a task can find its bus. */
function eventBuses(): ExecutionEventBusManager {
  const buses = new DefaultExecutionEventBusManager();
  return {
    createOrGetByTaskId: (taskId) => buses.createOrGetByTaskId(taskId),
    getByTaskId: (taskId) => buses.getByTaskId(taskId),
    cleanupByTaskId: (taskId) => {
      buses.getByTaskId(taskId)?.finished();
      buses.cleanupByTaskId(taskId);
    },
  };
}

/**
 * The SDK's handler with bounded memory and the checks that it lacks, for every binding. The streaming
 * methods refuse before they return a stream: a later refusal is logged by the SDK as its own fault.
 */
export class MockRequestHandler extends DefaultRequestHandler {
  readonly #card: AgentCard;
  readonly #tasks: RecentTasks;
  readonly #webhooks: Webhooks;

  constructor(card: AgentCard, executor: MockExecutor) {
    const buses = eventBuses();
    const webhooks = new Webhooks();
    const tasks = new RecentTasks((taskId) => {
      executor.forget(taskId);
      buses.cleanupByTaskId(taskId);
      webhooks.forget(taskId);
    });
    super(card, tasks, executor, buses, webhooks, webhooks);
    this.#card = card;
    this.#tasks = tasks;
    this.#webhooks = webhooks;
  }

  close(): void {
    this.#tasks.clear();
    this.#webhooks.close();
  }

  override sendMessage(request: SendMessageRequest, context: ServerCallContext) {
    return super.sendMessage(this.#checked(request), context);
  }

  override sendMessageStream(request: SendMessageRequest, context: ServerCallContext) {
    return super.sendMessageStream(this.#checked(request), context);
  }

  override resubscribe(request: SubscribeToTaskRequest, context: ServerCallContext) {
    checkUnfinished(request.id, this.#tasks.peek(request.id));
    return super.resubscribe(request, context);
  }

  override getTask(request: GetTaskRequest, context: ServerCallContext) {
    checkHistoryLength(request.historyLength);
    return super.getTask({ ...request, historyLength: request.historyLength ?? undefined }, context);
  }

  override listTasks(request: ListTasksRequest, context: ServerCallContext) {
    checkHistoryLength(request.historyLength);
    return super.listTasks(request, context);
  }

  override async getTaskPushNotificationConfig(
    request: GetTaskPushNotificationConfigRequest,
    context: ServerCallContext,
  ) {
    if (request.id || context.requestedVersion !== '0.3') {
      return super.getTaskPushNotificationConfig(request, context);
    }
    // 0.3 lets a caller name only the task.
    const { configs } = await this.listTaskPushNotificationConfigs(
      { ...request, pageSize: 0, pageToken: '' },
      context,
    );
    return super.getTaskPushNotificationConfig({ ...request, id: configs[0]?.id ?? '' }, context);
  }

  override getAuthenticatedExtendedAgentCard(
    request: GetExtendedAgentCardRequest,
    context: ServerCallContext,
  ) {
    // 0.3 has one error for an agent with no extended card, declared or not (0.3§8.2).
    if (context.requestedVersion === '0.3') throw new ExtendedAgentCardNotConfiguredError();
    return super.getAuthenticatedExtendedAgentCard(request, context);
  }

  #checked(received: SendMessageRequest): SendMessageRequest {
    const request = restoreHistoryLength(received);
    const { message, configuration } = request;
    checkMessage(message, this.#card);
    restoreNullData(message.parts);
    checkHistoryLength(configuration?.historyLength);
    if (configuration?.taskPushNotificationConfig) checkWebhook(configuration.taskPushNotificationConfig);
    if (message.taskId) checkContinues(message, this.#tasks.peek(message.taskId));
    return request;
  }
}
