import type { AgentCard } from '@a2a-js/sdk';
import { createLegacyAwarePushNotificationSender } from '@a2a-js/sdk/compat/v0_3/server';
import { DefaultRequestHandler, InMemoryPushNotificationStore } from '@a2a-js/sdk/server';
import type { MockExecutor } from './executor';
import { RecentTasks } from './task-store';

export class MockRequestHandler extends DefaultRequestHandler {
  readonly #tasks: RecentTasks;

  constructor(card: AgentCard, executor: MockExecutor) {
    const tasks = new RecentTasks((taskId) => executor.forget(taskId));
    const webhooks = new InMemoryPushNotificationStore();
    super(card, tasks, executor, undefined, webhooks, createLegacyAwarePushNotificationSender(webhooks));
    this.#tasks = tasks;
  }

  close(): void {
    this.#tasks.clear();
  }
}
