import { setTimeout as sleep } from 'node:timers/promises';
import type { Started } from '#main/chat/chat';
import type { Services } from '#main/services';
import { Tasks } from '#main/tasks/tasks';
import type { StoredRun, TeamStore } from '#main/workspace/team-store';
import { supports } from '#shared/a2a/codecs/index';
import type { Part } from '#shared/a2a/model';
import { fail, toProblem } from '#shared/problem';
import { type Hop, openHops, type Place, type RunRecord, type Step } from '#shared/team';
import { outputOf, readHop } from './hops';
import { askLead, stepsLeft } from './lead/ask';
import { startMockOf } from './members';
import { type Material, messageFor, nextMove } from './plan';

/** How long a cancellation waits for a member to name its task, without which it cannot be told. */
const naming = { looks: 60, everyMs: 50 };
const cancelSettings = { silenceTimeoutSeconds: 10 };

/** Drives one run until nothing is left that it can do without the user. */
export class Driver {
  readonly run: RunRecord;
  /** Resolves when the run has come to rest. */
  readonly rested: Promise<void>;
  private readonly material: Material;
  private readonly stopping = new AbortController();
  private readonly sending = new Set<Promise<unknown>>();
  private underWay = 0;
  private isAsking = false;
  private rest = () => {};

  constructor(
    private readonly services: Services,
    private readonly store: TeamStore,
    readonly stored: StoredRun,
    private readonly modelKey: () => Promise<string | undefined>,
    private readonly onRest: () => void,
  ) {
    this.run = stored.record;
    const output = (hop: Hop) => outputOf(services.chat, hop);
    this.material = { run: this.run, request: store.request(stored.id), output };
    this.rested = new Promise((resolve) => {
      this.rest = resolve;
    });
  }

  get isStopping(): boolean {
    return this.stopping.signal.aborted;
  }

  proceed(): void {
    void this.work(async () => {});
  }

  /** A failure to send becomes the hop's. */
  send({ member, step, call }: Place): void {
    const startedAt = this.services.context.now();
    const hop: Hop = { member, step, call, state: 'running', startedAt, turnIds: [], findings: 0 };
    this.run.hops.push(hop);
    void this.follow(hop, () => this.say(hop, messageFor(this.material, hop)));
  }

  /** Rejects if the answer cannot leave, while the user still has it. */
  async answer(hop: Hop, parts: Part[]): Promise<void> {
    await this.follow(hop, () => this.say(hop, parts));
  }

  async rejoin(hop: Hop, turnId: number): Promise<void> {
    const following = { by: 'subscribe', bounded: true } as const;
    await this.follow(hop, () => this.services.chat.resume(turnId, following, { traceId: this.run.traceId }));
  }

  /** Asks every member that may still have a task to cancel it. */
  cancel(): Promise<void> {
    this.run.ending = 'canceled';
    return this.stop((hop) => this.cancelHop(hop));
  }

  /** Stops listening, and leaves the tasks to the members. */
  interrupt(): Promise<void> {
    return this.stop((hop) => this.services.chat.interrupt(({ id }) => hop.turnIds.includes(id)));
  }

  private stop(end: (hop: Hop) => Promise<void>): Promise<void> {
    this.stopping.abort();
    void this.work(async () => {
      await Promise.allSettled(this.sending);
      await Promise.all(openHops(this.run).map(end));
    });
    return this.rested;
  }

  private async cancelHop(hop: Hop): Promise<void> {
    const { chat, use } = this.services;
    const turnId = hop.turnIds.at(-1);
    if (turnId === undefined) return;
    for (let look = 0; look < naming.looks; look++) {
      const { phase, reply } = chat.turn(turnId);
      if (phase !== 'running' || reply.taskId) break;
      await sleep(naming.everyMs);
    }
    const { agentId, phase, reply, endpoint } = chat.turn(turnId);
    const { state } = readHop(chat, hop);
    try {
      if (phase === 'running') await chat.stop(turnId);
      else if (reply.taskId && (state === 'waiting' || state === 'unknown')) {
        const overrides = {
          traceId: this.run.traceId,
          endpoint,
          follows: undefined,
          settings: cancelSettings,
        };
        await use(Tasks).cancel({ agentId, overrides }, reply.taskId);
      }
      Object.assign(hop, readHop(chat, hop));
    } catch (error) {
      const problem = toProblem(error);
      const message = `The agent did not confirm the cancellation. ${problem.message}`;
      Object.assign(hop, { state: 'unknown', problem: { ...problem, message } });
    }
  }

  private async say({ member: index, conversationId }: Hop, parts: Part[]): Promise<Started> {
    const { chat, agents } = this.services;
    const member = this.run.team.members[index] ?? fail('not-found', 'The team has no such member.');
    if (parts.length === 0)
      fail('bad-reply', 'There is nothing to send: the member before it gave no output.');
    await startMockOf(this.services, member);
    const { card, endpoint } = agents.get(member.agentId);
    // A plain call names its task only at the end, which is too late to cancel it. In 0.1, we name it.
    const polls =
      !card.capabilities.streaming && endpoint && endpoint.version !== '0.1' && supports(endpoint, 'get');
    return chat.send({
      agentId: member.agentId,
      conversationId,
      draft: { parts },
      options: {},
      follow: polls ? 'poll' : undefined,
      overrides: { traceId: this.run.traceId },
    });
  }

  /** Keeps the hop in step with one turn. What it returns settles when the turn has begun. */
  private follow(hop: Hop, begin: () => Promise<Started>): Promise<unknown> {
    const read = () => Object.assign(hop, readHop(this.services.chat, hop));
    Object.assign(hop, { state: 'running', endedAt: undefined, problem: undefined });
    const sending = (async () => {
      // Written down before it leaves, so that a run which is killed cannot forget that it may have.
      this.save();
      const started = await begin();
      hop.conversationId = started.turn.conversationId;
      read();
      return started;
    })();
    this.sending.add(sending);
    void this.work(async () => {
      try {
        const { finished } = await sending;
        this.save();
        await finished;
        read();
      } catch (error) {
        const endedAt = this.services.context.now();
        if (hop.conversationId) read();
        else Object.assign(hop, { state: 'call-failed', endedAt, problem: toProblem(error) });
      }
    });
    return sending;
  }

  private ask(): void {
    const { now } = this.services.context;
    stepsLeft(this.run);
    const step: Step = { startedAt: now(), text: '', calls: [] };
    this.run.steps.push(step);
    this.isAsking = true;
    void this.work(async () => {
      try {
        const key = await this.modelKey();
        Object.assign(step, await askLead(this.services, key, this.material, this.stopping.signal));
      } catch (error) {
        step.problem = toProblem(error);
        step.exchangeId = step.problem.exchangeId;
        if (!this.isStopping) this.run.problem = step.problem;
      }
      step.endedAt = now();
      this.isAsking = false;
    });
  }

  private advance(): void {
    if (this.isStopping || this.isAsking || this.run.problem) return;
    const move = nextMove(this.run);
    if (move === 'finish') this.run.ending = 'completed';
    else if (move === 'ask the lead') this.ask();
    else for (const place of move.send) this.send(place);
  }

  /** Never rejects. Whatever ends may let the run advance, and the last to end lays it to rest. */
  private async work(job: () => Promise<void>): Promise<void> {
    this.underWay++;
    try {
      await job();
      this.advance();
    } catch (error) {
      this.run.problem = toProblem(error);
    }
    this.underWay--;
    try {
      this.save(this.underWay > 0);
    } catch (error) {
      this.run.problem = toProblem(error);
    }
    if (this.underWay > 0) return;
    this.onRest();
    this.rest();
  }

  private save(isDriven = true): void {
    this.store.saveRun(this.stored.id, this.run, isDriven);
    this.services.context.changed('teams');
  }
}
