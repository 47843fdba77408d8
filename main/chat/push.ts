import type { AgentTarget } from '#main/agents/targets';
import { mask, shortestSecret } from '#main/net/redactor';
import type { ReplyFold } from '#shared/a2a/fold';
import type { AgentEvent, PushConfig } from '#shared/a2a/model';
import type { Operation } from '#shared/a2a/operation';
import { bodyPayloads, unwrap } from '#shared/a2a/payload';
import type { Endpoint } from '#shared/a2a/protocol';
import { payloadReaderFor } from '#shared/a2a/read';
import type { Turn } from '#shared/api/chat';
import type { Finding } from '#shared/finding';

/** What a turn needs to know of push notifications. The receiver itself is in main/tasks. */

/** Marks the recorded deliveries that were folded into their turn. */
export const deliveryLabel = 'Push notification';

export interface Pushed {
  event: AgentEvent;
  exchangeId?: number;
  at: number;
  findings?: Finding[];
}

export interface Follower {
  readonly turn: Turn;
  readonly target: AgentTarget;
  readonly fold: ReplyFold;
}

/** One address and token at the receiver. */
export interface PushChannel {
  config: PushConfig;
  /** Passes the deliveries to a turn, until the returned function is called. */
  open(follower: Follower, take: (pushed: Pushed) => void): () => void;
}

export function readDelivery(body: Buffer | undefined, endpoint: Endpoint): AgentEvent | undefined {
  const [payload] = bodyPayloads(new TextDecoder().decode(body));
  const content = payload && unwrap(payload);
  return content && 'result' in content ? payloadReaderFor(endpoint).event(content.result) : undefined;
}

/** Any delivery may be lost, repeated or overtaken, so each one comes after a break. */
export function foldDelivery(fold: ReplyFold, { event, exchangeId, at }: Pushed): void {
  fold.resume('updates');
  fold.apply(event, { exchangeId, frame: 0 }, at);
}

export function pushSecrets(config: PushConfig | undefined): string[] {
  return [config?.token, config?.authentication?.credentials].filter((value) => value !== undefined);
}

export function maskPushConfig({ token, authentication, ...rest }: PushConfig): PushConfig {
  const masked = authentication && { ...authentication, credentials: authentication.credentials && mask };
  return { ...rest, token: token && mask, authentication: masked };
}

/** A secret this short cannot be masked by its value. */
export function hasShortSecret(config: PushConfig | undefined): config is PushConfig {
  return pushSecrets(config).some(({ length }) => length > 0 && length < shortestSecret);
}

/** The send as the record may have it, where masking by value would miss a secret of its webhook. */
export function withMaskedWebhook(operation: Operation): Operation | undefined {
  if (!('options' in operation) || !hasShortSecret(operation.options.pushConfig)) return undefined;
  const pushConfig = maskPushConfig(operation.options.pushConfig);
  return { ...operation, options: { ...operation.options, pushConfig } };
}
