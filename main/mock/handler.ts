import { randomUUID } from 'node:crypto';
import {
  AgentCard,
  type CancelTaskRequest,
  type DeleteTaskPushNotificationConfigRequest,
  type GetTaskPushNotificationConfigRequest,
  type GetTaskRequest,
  type ListTaskPushNotificationConfigsRequest,
  type ListTasksRequest,
  type Message,
  type SendMessageRequest,
  type StreamResponse,
  type SubscribeToTaskRequest,
  type Task,
  type TaskPushNotificationConfig,
} from '@a2a-js/sdk';
import {
  ExtendedAgentCardNotConfiguredError,
  ExtensionSupportRequiredError,
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import type { A2ARequestHandler, ServerCallContext } from '@a2a-js/sdk/server';
import { isTerminal } from '#shared/a2a/model';
import type { Version } from '#shared/a2a/protocol';
import { upgradeCard } from '#shared/card/upgrade';
import { excerpt } from '#shared/format';
import { asString } from '#shared/json';
import { everyInterface } from './card';
import { restoreHistoryLength } from './corrections/legacy-proto';
import { restoreNullData } from './corrections/null-data';
import { checkContinues, checkHistoryLength, checkMessage, checkUnfinished } from './corrections/send-checks';
import { LiveTask, snapshot, type TaskEvent } from './live-task';
import type { Stage } from './stage';
import { stateOf } from './states';
import { RecentTasks } from './task-store';
import { v01TaskId } from './v01';
import { checkWebhook, Webhooks } from './webhooks';

function versionOf({ state, requestedVersion }: ServerCallContext): Version {
  if (state.has(v01TaskId)) return '0.1';
  return requestedVersion === '0.3' ? '0.3' : '1.0';
}

async function* streamOf(
  events: AsyncIterable<[TaskEvent]>,
  { opening, historyLength }: { opening?: Task; historyLength?: number },
): AsyncGenerator<StreamResponse, void, undefined> {
  if (opening) yield { payload: { $case: 'task', value: opening } };
  for await (const [event] of events) {
    yield {
      payload: event.$case === 'task' ? { ...event, value: snapshot(event.value, historyLength) } : event,
    };
  }
}

/**
 * The operations of A2A, behind the SDK's transports, for every binding. The streaming methods refuse before
 * they return a stream: a later refusal is logged by the SDK as its own fault.
 */
export class MockRequestHandler implements A2ARequestHandler {
  readonly #stage: Stage;
  readonly #live = new Map<string, LiveTask>();
  readonly #webhooks = new Webhooks();
  readonly #tasks = new RecentTasks((taskId) => {
    this.#live.get(taskId)?.stop();
    this.#live.delete(taskId);
    this.#webhooks.forget(taskId);
  });

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  close(): void {
    for (const taskId of this.#live.keys()) this.#tasks.forget(taskId);
    this.#webhooks.close();
  }

  /** The transports read only versions and capabilities here, and a call's version is settled before them. */
  async getAgentCard(): Promise<AgentCard> {
    const { streaming, pushNotifications } = this.#stage.card.model.capabilities;
    return AgentCard.fromJSON({
      supportedInterfaces: everyInterface,
      capabilities: { streaming, pushNotifications },
    });
  }

  /** On HTTP a declared extended card is answered before this, as JSON with nothing lost. */
  async getAuthenticatedExtendedAgentCard(_request: unknown, context: ServerCallContext): Promise<AgentCard> {
    const { card, host } = this.#stage;
    if (card.model.capabilities.extendedAgentCard) return AgentCard.fromJSON(upgradeCard(card.at(host)).json);
    // 0.3 has one error for an agent with no extended card, declared or not (0.3§8.2).
    if (context.requestedVersion === '0.3') throw new ExtendedAgentCardNotConfiguredError();
    throw new UnsupportedOperationError('This agent has no extended card.');
  }

  async sendMessage(received: SendMessageRequest, context: ServerCallContext): Promise<Message | Task> {
    const request = restoreHistoryLength(received);
    const { task, events } = this.#begin(request, context);
    const { returnImmediately, historyLength } = request.configuration ?? {};
    for await (const [event] of events) {
      if (event.$case === 'message') return event.value;
      if (returnImmediately && event.$case === 'task') return snapshot(event.value, historyLength);
    }
    return snapshot(task, historyLength);
  }

  sendMessageStream(received: SendMessageRequest, context: ServerCallContext) {
    this.#checkStreams();
    const request = restoreHistoryLength(received);
    const { events } = this.#begin(request, context);
    return streamOf(events, { historyLength: request.configuration?.historyLength });
  }

  resubscribe({ id }: SubscribeToTaskRequest) {
    this.#checkStreams();
    const live = this.#find(id);
    checkUnfinished(live.task);
    return streamOf(live.listen(), { opening: snapshot(live.task) });
  }

  async getTask({ id, historyLength }: GetTaskRequest): Promise<Task> {
    checkHistoryLength(historyLength);
    return snapshot(this.#find(id).task, historyLength);
  }

  async listTasks(request: ListTasksRequest) {
    checkHistoryLength(request.historyLength);
    return this.#tasks.list(request);
  }

  async cancelTask({ id }: CancelTaskRequest): Promise<Task> {
    const live = this.#find(id);
    const state = stateOf(live.task);
    if (!isTerminal(state)) live.cancel();
    else if (state !== 'canceled')
      throw new TaskNotCancelableError(`Task not cancelable: ${id} is ${state}.`);
    return snapshot(live.task);
  }

  async createTaskPushNotificationConfig(config: TaskPushNotificationConfig, context: ServerCallContext) {
    return this.#webhooksOf(config.taskId).save(config, versionOf(context));
  }

  async getTaskPushNotificationConfig(
    { taskId, id }: GetTaskPushNotificationConfigRequest,
    context: ServerCallContext,
  ) {
    const configs = this.#webhooksOf(taskId).list(taskId);
    // Before 1.0 a caller may name only the task.
    const config = !id && versionOf(context) !== '1.0' ? configs[0] : configs.find((each) => each.id === id);
    if (!config) throw new TaskNotFoundError(`Push config not found for task ${taskId}.`);
    return config;
  }

  async listTaskPushNotificationConfigs({ taskId }: ListTaskPushNotificationConfigsRequest) {
    return { configs: this.#webhooksOf(taskId).list(taskId), nextPageToken: '' };
  }

  async deleteTaskPushNotificationConfig({ taskId, id }: DeleteTaskPushNotificationConfigRequest) {
    this.#webhooksOf(taskId).delete(taskId, id);
  }

  /** The place of an artifact in its task, which is all that names it in 0.1. */
  artifactIndex(taskId: string, artifactId: unknown): number {
    return this.#find(taskId).task.artifacts.findLastIndex((each) => each.artifactId === artifactId);
  }

  #begin({ message, configuration }: SendMessageRequest, context: ServerCallContext) {
    const { card, behaviour } = this.#stage;
    checkMessage(message, card.model);
    restoreNullData(message.parts);
    checkHistoryLength(configuration?.historyLength);
    this.#activateExtensions(context);
    const pushConfig = configuration?.taskPushNotificationConfig;
    if (pushConfig) {
      this.#checkPushes();
      checkWebhook(pushConfig);
    }

    const version = versionOf(context);
    const live = this.#taskFor(message, asString(context.state.get(v01TaskId)));
    if (pushConfig) this.#webhooks.save({ ...pushConfig, taskId: live.task.id }, version);
    const events = live.listen();
    void live.take(message, behaviour.respond, version !== '0.1');
    return { task: live.task, events };
  }

  /** In 0.1 the client names the task, and may begin again under the name of one that has finished. */
  #taskFor(message: Message, chosenId: string | undefined): LiveTask {
    const named = chosenId ? this.#tasks.peek(chosenId) : undefined;
    if (named && isTerminal(stateOf(named))) this.#tasks.forget(named.id);
    else if (named || message.taskId) {
      const live = this.#find(chosenId ?? message.taskId);
      checkContinues(message, live.task);
      return live;
    }
    const id = chosenId ?? randomUUID();
    const live = new LiveTask(id, message.contextId || randomUUID(), (event) => {
      if (event.$case === 'message') return this.#release(id);
      this.#tasks.save(live.task, event.$case === 'task' ? event.value.history.at(-1) : event.value);
      this.#webhooks.send({ payload: event }, live.task);
    });
    this.#live.set(id, live);
    return live;
  }

  #release(taskId: string): void {
    this.#live.delete(taskId);
    this.#webhooks.forget(taskId);
  }

  #find(taskId: string): LiveTask {
    if (!taskId?.trim()) throw new RequestMalformedError('A task id is required.');
    const live = this.#live.get(taskId);
    if (!live) throw new TaskNotFoundError(`Task not found: ${excerpt(taskId)}`);
    return live;
  }

  #activateExtensions(context: ServerCallContext): void {
    for (const { uri, required } of this.#stage.card.model.extensions) {
      if (context.requestedExtensions?.includes(uri)) context.addActivatedExtension(uri);
      // Earlier versions have no error for it.
      else if (required && versionOf(context) === '1.0') {
        throw new ExtensionSupportRequiredError(`This agent requires ${uri}. Name it in A2A-Extensions.`);
      }
    }
  }

  #checkStreams(): void {
    if (this.#stage.card.model.capabilities.streaming) return;
    throw new UnsupportedOperationError('Streaming is not supported: the card does not declare it.');
  }

  #checkPushes(): void {
    if (!this.#stage.card.model.capabilities.pushNotifications) throw new PushNotificationNotSupportedError();
  }

  #webhooksOf(taskId: string): Webhooks {
    this.#checkPushes();
    this.#find(taskId);
    return this.#webhooks;
  }
}
