import { randomUUID } from 'node:crypto';
import type { StreamResponse, Task, TaskPushNotificationConfig } from '@a2a-js/sdk';
import { V03PushNotificationSerializer } from '@a2a-js/sdk/compat/v0_3/server';
import { RequestMalformedError } from '@a2a-js/sdk/errors';
import {
  type PushNotificationSender,
  type PushNotificationSerializer,
  type PushNotificationStore,
  type ServerCallContext,
  V1PushNotificationSerializer,
} from '@a2a-js/sdk/server';
import { Net } from '#main/net/net';
import { discardingRecorder } from '#main/net/request';
import type { HeaderList } from '#shared/api/traffic';
import { isWebUrl } from '#shared/url';

const maxPerTask = 10;
const timeoutMs = 5000;
const replyBytes = 1024 * 1024;

const ignore = () => {};

interface Webhook {
  config: TaskPushNotificationConfig;
  /** It writes the version in which the config was made. */
  serializer: PushNotificationSerializer;
  /** The latest delivery. The next one waits for it, to keep the order. */
  delivery: Promise<void>;
  removal: AbortController;
}

export function checkWebhook(config: TaskPushNotificationConfig): void {
  if (!isWebUrl(config.url)) throw new RequestMalformedError('A push config needs an http or https url.');
}

/**
 * Push configs and their delivery. The SDK's sender logs each call to standard output, goes on calling
 * after a config is deleted, cannot be stopped, and drops the token when there are credentials too.
 */
export class Webhooks implements PushNotificationStore, PushNotificationSender {
  readonly #byTask = new Map<string, Map<string, Webhook>>();
  /** These are the agent's requests, not the user's, so no workspace records them. */
  readonly #net = new Net(discardingRecorder());

  async save(taskId: string, context: ServerCallContext, config: TaskPushNotificationConfig): Promise<void> {
    checkWebhook(config);
    // The SDK replies with this same object, so the caller learns the id.
    config.id ||= randomUUID();
    const webhooks = this.#byTask.get(taskId) ?? new Map<string, Webhook>();
    if (webhooks.size >= maxPerTask && !webhooks.has(config.id)) {
      throw new RequestMalformedError(`A task takes ${maxPerTask} push configs at most. Delete one first.`);
    }
    const isLegacy = context.requestedVersion === '0.3';
    webhooks.get(config.id)?.removal.abort();
    webhooks.set(config.id, {
      config,
      serializer: isLegacy ? new V03PushNotificationSerializer() : new V1PushNotificationSerializer(),
      delivery: Promise.resolve(),
      removal: new AbortController(),
    });
    this.#byTask.set(taskId, webhooks);
  }

  async load(taskId: string): Promise<TaskPushNotificationConfig[]> {
    return this.#of(taskId).map(({ config }) => config);
  }

  async delete(taskId: string, _context: ServerCallContext, configId = ''): Promise<void> {
    const webhooks = this.#byTask.get(taskId);
    webhooks?.get(configId)?.removal.abort();
    webhooks?.delete(configId);
  }

  forget(taskId: string): void {
    for (const { removal } of this.#of(taskId)) removal.abort();
    this.#byTask.delete(taskId);
  }

  async send(event: StreamResponse, _context: ServerCallContext, task?: Task): Promise<void> {
    for (const webhook of task ? this.#of(task.id) : []) {
      webhook.delivery = webhook.delivery
        .then(() => this.#deliver(webhook, event, task))
        // A receiver that is down misses the event. That is no fault of the task (§4.3.3).
        .catch(ignore);
    }
  }

  close(): void {
    this.#net.close();
  }

  #of(taskId: string): Webhook[] {
    return [...(this.#byTask.get(taskId)?.values() ?? [])];
  }

  async #deliver(
    { config, serializer, removal }: Webhook,
    event: StreamResponse,
    task?: Task,
  ): Promise<void> {
    if (removal.signal.aborted) return;
    const { body, contentType } = serializer.serialize(event, task);
    await this.#net.read({
      purpose: { label: 'Push notification' },
      kind: 'write',
      method: 'POST',
      url: config.url,
      headers: [['Content-Type', contentType]],
      body: Buffer.from(body),
      credentials: { origin: new URL(config.url).origin, headers: proofOfSender(config) },
      timeout: { ms: timeoutMs, of: 'whole' },
      limit: { bytes: replyBytes, of: "a webhook's reply" },
      signal: removal.signal,
    });
  }
}

function proofOfSender({ token, authentication }: TaskPushNotificationConfig): HeaderList {
  const headers: HeaderList = [];
  if (token) headers.push(['X-A2A-Notification-Token', token]);
  if (authentication?.credentials) {
    headers.push(['Authorization', `${authentication.scheme} ${authentication.credentials}`]);
  }
  return headers;
}
