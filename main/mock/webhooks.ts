import { randomUUID } from 'node:crypto';
import type { StreamResponse, Task, TaskPushNotificationConfig } from '@a2a-js/sdk';
import { V03PushNotificationSerializer } from '@a2a-js/sdk/compat/v0_3/server';
import { RequestMalformedError } from '@a2a-js/sdk/errors';
import { V1PushNotificationSerializer } from '@a2a-js/sdk/server';
import { Net } from '#main/net/net';
import { discardingRecorder } from '#main/net/request';
import type { Version } from '#shared/a2a/protocol';
import type { HeaderList } from '#shared/api/traffic';
import { isWebUrl } from '#shared/url';
import { taskIn01 } from './v01';

const maxPerTask = 10;
const timeoutMs = 5000;
const replyBytes = 1024 * 1024;

const ignore = () => {};

interface Webhook {
  config: TaskPushNotificationConfig;
  /** The one in which the config was made. */
  version: Version;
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
export class Webhooks {
  readonly #byTask = new Map<string, Map<string, Webhook>>();
  /** These are the agent's requests, not the user's, so no workspace records them. */
  readonly #net = new Net(discardingRecorder());

  save(received: TaskPushNotificationConfig, version: Version): TaskPushNotificationConfig {
    const config = { ...received, id: received.id || randomUUID() };
    const { taskId } = config;
    checkWebhook(config);
    const webhooks = this.#byTask.get(taskId) ?? new Map<string, Webhook>();
    if (webhooks.size >= maxPerTask && !webhooks.has(config.id)) {
      throw new RequestMalformedError(`A task takes ${maxPerTask} push configs at most. Delete one first.`);
    }
    webhooks.get(config.id)?.removal.abort();
    webhooks.set(config.id, {
      config,
      version,
      delivery: Promise.resolve(),
      removal: new AbortController(),
    });
    this.#byTask.set(taskId, webhooks);
    return config;
  }

  list(taskId: string): TaskPushNotificationConfig[] {
    return this.#of(taskId).map(({ config }) => config);
  }

  delete(taskId: string, configId: string): void {
    const webhooks = this.#byTask.get(taskId);
    webhooks?.get(configId)?.removal.abort();
    webhooks?.delete(configId);
  }

  forget(taskId: string): void {
    for (const { removal } of this.#of(taskId)) removal.abort();
    this.#byTask.delete(taskId);
  }

  send(event: StreamResponse, task: Task): void {
    for (const webhook of this.#of(task.id)) {
      // Before 1.0 each call holds the whole task, so one for each chunk would cost the square of their number.
      const { payload } = event;
      const isMidArtifact = payload?.$case === 'artifactUpdate' && !payload.value.lastChunk;
      if (isMidArtifact && webhook.version !== '1.0') continue;
      const content = serialize(webhook.version, event, task);
      webhook.delivery = webhook.delivery
        .then(() => this.#deliver(webhook, content))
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

  async #deliver({ config, removal }: Webhook, { body, contentType }: Content): Promise<void> {
    if (removal.signal.aborted) return;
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

interface Content {
  body: string;
  contentType: string;
}

function serialize(version: Version, event: StreamResponse, task: Task): Content {
  if (version === '1.0') return new V1PushNotificationSerializer().serialize(event);
  const content = new V03PushNotificationSerializer().serialize(event, task);
  return version === '0.1'
    ? { ...content, body: JSON.stringify(taskIn01(JSON.parse(content.body))) }
    : content;
}

function proofOfSender({ token, authentication }: TaskPushNotificationConfig): HeaderList {
  const headers: HeaderList = [];
  if (token) headers.push(['X-A2A-Notification-Token', token]);
  if (authentication?.credentials) {
    headers.push(['Authorization', `${authentication.scheme} ${authentication.credentials}`]);
  }
  return headers;
}
