import type { CallResult } from '#main/a2a/client';
import type { Overrides } from '#main/agents/targets';
import type { Started } from '#main/chat/chat';
import { problemOf } from '#main/chat/outcome';
import { hasShortSecret, maskPushConfig, type PushChannel, pushSecrets } from '#main/chat/push';
import { Redactor } from '#main/net/redactor';
import type { Services } from '#main/services';
import { TaskStore } from '#main/workspace/task-store';
import { supports } from '#shared/a2a/codecs/index';
import { isTerminal, type PushConfig, type Task } from '#shared/a2a/model';
import type { Operation, TaskFilter } from '#shared/a2a/operation';
import { emptyReply } from '#shared/a2a/reply';
import { readPushConfig, readPushConfigs, readTaskPage, type TaskPage } from '#shared/a2a/results';
import { type Span, spansOf } from '#shared/a2a/timeline';
import type { FollowMode, Turn } from '#shared/api/chat';
import type { Answered } from '#shared/api/tasks';
import { excerpt } from '#shared/format';
import { Failure, fail } from '#shared/problem';
import { isWebUrl } from '#shared/url';
import { PushReceiver } from './receiver';

export interface Callee {
  agentId: string;
  overrides?: Overrides;
}

function answered<Value>({ findings, reader }: CallResult, value: Value): Answered<Value> {
  return { ...value, findings, exchangeId: reader.exchangeId };
}

function unusable({ reader }: CallResult, what: string): never {
  const message = `The agent's answer holds no ${what}.`;
  throw new Failure({ code: 'bad-reply', message, exchangeId: reader.exchangeId });
}

/** The operations on an agent's tasks, and the following of those that this workspace knows. */
export class Tasks {
  readonly store: TaskStore;

  constructor(private readonly services: Services) {
    this.store = new TaskStore(services.context.workspace.db);
  }

  get(callee: Callee, taskId: string, historyLength?: number): Promise<Answered<{ task: Task }>> {
    return this.callForTask(callee, { name: 'get', taskId, historyLength });
  }

  cancel(callee: Callee, taskId: string): Promise<Answered<{ task: Task }>> {
    return this.callForTask(callee, { name: 'cancel', taskId });
  }

  async list(callee: Callee, filter: TaskFilter): Promise<Answered<TaskPage>> {
    const result = await this.call(callee, { name: 'list', filter });
    return answered(result, readTaskPage(result.reader.result, result.reader.call.endpoint));
  }

  async createPush(
    callee: Callee,
    taskId: string,
    config: PushConfig,
  ): Promise<Answered<{ config: PushConfig }>> {
    if (!isWebUrl(config.url))
      fail('invalid-input', 'A webhook needs a whole URL.', 'Start it with https:// or http://.');
    const result = await this.call(callee, { name: 'createPush', taskId, config });
    // Some agents confirm with an empty result.
    return answered(result, { config: maskPushConfig(readPushConfig(result.reader.result) ?? config) });
  }

  async getPush(callee: Callee, taskId: string, configId: string): Promise<Answered<{ config: PushConfig }>> {
    const result = await this.call(callee, { name: 'getPush', taskId, configId });
    const config = readPushConfig(result.reader.result) ?? unusable(result, 'push config');
    return answered(result, { config: maskPushConfig(config) });
  }

  async listPush(callee: Callee, taskId: string): Promise<Answered<{ configs: PushConfig[] }>> {
    const result = await this.call(callee, { name: 'listPush', taskId });
    return answered(result, { configs: readPushConfigs(result.reader.result).map(maskPushConfig) });
  }

  async deletePush(callee: Callee, taskId: string, configId: string): Promise<Answered<object>> {
    return answered(await this.call(callee, { name: 'deletePush', taskId, configId }), {});
  }

  /** With no `by`, it asks once how the task stands. */
  async follow(turnId: number, by: FollowMode | undefined, overrides?: Overrides): Promise<Started> {
    const { agentId, endpoint } = this.services.chat.turn(turnId);
    const push = await this.channelFor(by, {
      agentId,
      overrides: { ...overrides, endpoint: overrides?.endpoint ?? endpoint },
    });
    return this.services.chat.resume(turnId, { by: by ?? 'poll', once: !by, push }, overrides);
  }

  /** A place at the receiver, if that is how the task is to be followed. */
  async channelFor(
    by: FollowMode | undefined,
    { agentId, overrides }: Callee,
  ): Promise<PushChannel | undefined> {
    if (by !== 'push') return undefined;
    const { endpoint } = await this.services.targets.of(agentId, overrides);
    if (!supports(endpoint, 'createPush')) {
      fail('unsupported', 'This protocol has no push notifications.', 'Follow the task by polling.');
    }
    return this.services.use(PushReceiver).channel();
  }

  /** The task's latest turn. One that was begun elsewhere is given a turn, once the agent has shown it. */
  async turnOf(callee: Callee, taskId: string): Promise<Turn> {
    const { workspace, now } = this.services.context;
    const { agentId } = callee;
    const known = workspace.chat.latestTurnOfTask(agentId, taskId);
    if (known) return this.services.chat.turn(known.id);

    const { contextId } = (await this.get(callee, taskId, 0)).task;
    const { shownEndpoint } = await this.services.targets.of(agentId, {
      follows: { taskId },
      ...callee.overrides,
    });
    return workspace.db.transaction(() => {
      const turn = workspace.chat.addTurn({
        conversationId: workspace.chat.addConversation(agentId, excerpt(`Task ${taskId}`, 80), now()),
        agentId,
        message: { role: 'user', parts: [], taskId, contextId },
        options: {},
        endpoint: shownEndpoint,
        startedAt: now(),
        reply: { ...emptyReply, taskId, contextId },
        phase: 'stopped',
        findings: [],
        exchangeIds: [],
        revision: 0,
      });
      workspace.chat.saveTurn(turn);
      return turn;
    });
  }

  /** Rejoins one turn, or all whose outcome is unknown. One that is refused does not hold up the rest. */
  recover(only?: number): Promise<PromiseSettledResult<Started>[]> {
    const resume = (turnId: number) => this.services.chat.resume(turnId, { by: 'subscribe', bounded: true });
    return Promise.allSettled((only ? [only] : this.store.unknownTurnIds()).map(resume));
  }

  timeline(turnId: number): Span[] {
    const turn = this.services.chat.turn(turnId);
    const turns = [...this.services.context.workspace.chat.earlierTurnsOfTask(turn), turn];
    return spansOf(turns.flatMap(({ reply }) => reply.timeline));
  }

  private async callForTask(
    callee: Callee,
    operation: Operation<'get' | 'cancel'>,
  ): Promise<Answered<{ task: Task }>> {
    const result = await this.call(callee, operation);
    const { event } = result.reader;
    if (event?.kind !== 'task' && event?.kind !== 'status') return unusable(result, 'task');
    const { kind: _kind, ...task } = { artifacts: [], history: [], ...event };
    await this.catchUp(callee, operation.taskId, task);
    return answered(result, { task });
  }

  /** The workspace must not go on showing a state that the agent has just contradicted. */
  private async catchUp({ agentId, overrides }: Callee, taskId: string, { status }: Task): Promise<void> {
    const known = this.services.context.workspace.chat.latestTurnOfTask(agentId, taskId);
    if (!known || known.phase === 'running') return;
    const { state } = known.reply;
    if (known.phase === 'done' && (state === status.state || isTerminal(state))) return;
    await (await this.follow(known.id, undefined, overrides)).finished;
  }

  private async call({ agentId, overrides }: Callee, operation: Operation): Promise<CallResult> {
    const { targets, client, agents } = this.services;
    const follows = 'taskId' in operation ? { taskId: operation.taskId } : undefined;
    const target = await targets.of(agentId, { follows, ...overrides });
    const config = 'config' in operation ? operation.config : undefined;
    const secrets = [...(target.secrets ?? []), ...pushSecrets(config)];
    // Only a secret that we know, and that is long enough to search for, can be masked in the record.
    const confidential =
      operation.name === 'getPush' || operation.name === 'listPush' || hasShortSecret(config);
    const result = await client.call({ ...target, secrets }, operation, { confidential });

    const redactor = new Redactor(secrets);
    const problem = problemOf(result);
    // An agent that refuses one operation is not failing.
    agents.noteContact(agentId, result.delivery === 'answered' ? undefined : problem);
    if (problem) throw new Failure(redactor.json(problem));
    if (confidential) result.reader.result = redactor.json(result.reader.result ?? null);
    return result;
  }
}
