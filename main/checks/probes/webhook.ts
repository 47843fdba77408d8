import { readDelivery } from '#main/chat/push';
import { afterListening } from '#main/patience';
import { PushReceiver } from '#main/tasks/receiver';
import { isSettled, type PushConfig, type TaskState } from '#shared/a2a/model';
import { type Operation, operationTraits } from '#shared/a2a/operation';
import { bodyPayloads } from '#shared/a2a/payload';
import { readPushConfig } from '#shared/a2a/results';
import { deliveryFindings } from '#shared/a2a/rules/jury';
import { isLoopbackHost, parseAddress } from '#shared/url';
import type { Answer } from './answer';
import { skip } from './ledger';
import type { Trial } from './trial';
import { firstSend } from './work';

/** How long after a task has settled its notification may come. */
export const deliveryMs = 2000;

const isLoopback = (url: string) => isLoopbackHost(parseAddress(url)?.hostname ?? '');

/** One address at the user's receiver, and the calls that it gets. */
export class Webhook {
  readonly calls: { exchangeId: number; state?: TaskState }[] = [];
  private onCall = () => {};

  private constructor(
    private readonly trial: Trial,
    readonly config: PushConfig & { id: string },
  ) {}

  /** An agent is only ever given an address of the receiver. */
  static async open(trial: Trial): Promise<Webhook> {
    if (!trial.card.capabilities.pushNotifications) skip('The card does not declare push notifications.');
    const { services, target } = trial.link;
    const receiver = services.use(PushReceiver);
    // To an agent elsewhere, a loopback address would name a port of its own machine.
    if (!isLoopback(trial.endpoint.url) && isLoopback(receiver.status?.url ?? 'localhost'))
      skip('The agent is on another machine, and the push receiver has no address that it can reach.');
    await trial.use(firstSend);
    const config = await receiver.watch(target, (exchangeId) => webhook.take(exchangeId));
    const webhook = new Webhook(trial, config);
    return webhook;
  }

  /** For any call that may carry the config or bring it back, so that its token is masked in the record. */
  async call(operation: Operation): Promise<Answer> {
    const { target } = this.trial.link;
    const secrets = [...(target.secrets ?? []), this.config.token ?? ''];
    const answer = await this.trial.call(operation, { target: { ...target, secrets } });
    const { action } = operationTraits['message' in operation ? 'createPush' : operation.name];
    if (answer.refusesCaller) skip(`These credentials may not ${action}.`);
    return answer;
  }

  /** An agent should refuse private addresses (§13.2), so a refusal of ours, other than the `expected` one, is no fault. */
  async register(operation: Operation, expected?: string): Promise<Answer> {
    const { trial, config } = this;
    const answer = await this.call(operation);
    const isOfAddress =
      answer.reason !== 'PUSH_NOTIFICATION_NOT_SUPPORTED' && !(expected && answer.is(expected));
    if (isOfAddress && answer.is('INVALID_PARAMS'))
      skip("The agent refuses the receiver's address, as it may.");
    // The agent may choose the id.
    if (operation.name === 'createPush') config.id = readPushConfig(answer.reader.result)?.id ?? config.id;
    const taskId = 'taskId' in operation ? operation.taskId : answer.reply.taskId;
    if (answer.ok && taskId) trial.link.madePushConfig(taskId, config.id);
    return answer;
  }

  get hasHeardOfSettling(): boolean {
    return this.calls.some(({ state }) => isSettled(state));
  }

  /** Resolves as soon as it has been told of a settled task. */
  whenSettled(): Promise<void> {
    return new Promise((resolve) => {
      const stopWaiting = afterListening(deliveryMs, resolve);
      this.onCall = () => {
        if (!this.hasHeardOfSettling) return;
        stopWaiting();
        resolve();
      };
      this.onCall();
    });
  }

  /** Applies `push-payload` to each call. */
  judge(taskId: string): void {
    const { link, probe, endpoint, exchangeIds } = this.trial;
    const { traffic } = link.services.context.workspace;
    if (endpoint.version !== '1.0' && endpoint.version !== '0.3') return;
    for (const { exchangeId } of this.calls) {
      const { purpose, request } = traffic.get(exchangeId);
      const [payload] = bodyPayloads(String(traffic.requestBody(exchangeId) ?? ''));
      const call = {
        ...purpose.delivery,
        taskId,
        version: endpoint.version,
        headers: request.headers,
        payload,
      };
      const findings = deliveryFindings(call, exchangeId);
      link.tally.add(
        [{ rule: 'push-payload', outcome: findings.length > 0 ? 'fail' : 'pass', findings }],
        probe.id,
        exchangeId,
      );
      exchangeIds.add(exchangeId);
    }
  }

  private take(exchangeId: number): void {
    const { link, endpoint } = this.trial;
    const event = readDelivery(link.services.context.workspace.traffic.requestBody(exchangeId), endpoint);
    this.calls.push({ exchangeId, state: event && 'status' in event ? event.status.state : undefined });
    this.onCall();
  }
}
