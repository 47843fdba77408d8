import type { Overrides } from '#main/agents/targets';
import type { Services } from '#main/services';
import { isInterrupted } from '#shared/a2a/model';
import type { Endpoint } from '#shared/a2a/protocol';
import type { Turn } from '#shared/api/chat';
import type { Scenario, ScenarioTurn } from '#shared/api/scenarios';
import type { Finding } from '#shared/finding';
import { excerpt, formatDuration } from '#shared/format';
import { Failure, isUnreachable, type Problem } from '#shared/problem';
import { applyWaivers, type Waiver } from '#shared/review';
import { describeExpectation, type InterfaceResult, type Tally } from '#shared/scenario';
import { faultOf } from './expectations';
import { latencyOf } from './latency';
import { Matcher } from './matcher';

/** Past its time limit a turn gets this much longer, so that a near miss is reported with its time. */
const graceMs = 1000;

interface Play {
  scenario: Scenario;
  agentId: string;
  overrides: Overrides;
  waivers: Waiver[];
  judgeEveryTurn?: boolean;
  signal?: AbortSignal;
}

/** The repeats on one interface. */
interface Lane {
  endpoint?: Endpoint;
  result: InterfaceResult;
  /** By turn: that it is answered, and then its own expectations. */
  tallies: Tally[][];
  times: number[];
}

interface Played {
  turn?: Turn;
  exchangeId?: number;
  /** Absent when the turn was not answered. */
  ms?: number;
  /** In the order of the turn's tallies, as far as they were judged. */
  faults: (string | undefined)[];
}

function count(tally: Tally, fault: string | undefined, exchangeId: number | undefined): void {
  if (fault ? tally.failed === 0 : tally.passed + tally.failed === 0)
    Object.assign(tally, { reason: fault, exchangeId });
  tally[fault ? 'failed' : 'passed']++;
}

/** Plays a scenario again and again. Every message is an ordinary turn of one conversation. */
export class Player {
  private readonly matcher = new Matcher();
  private readonly found = new Map<string, Finding>();
  private conversationId: number | undefined;
  private wasReached = false;
  /** Why no message has reached the agent, as long as none has. */
  unreached: Problem | undefined;

  constructor(
    private readonly services: Services,
    private readonly setup: Play,
  ) {}

  /** The first of each rule and place on each interface. */
  get findings(): Finding[] {
    return [...this.found.values()];
  }

  lane(name: string, endpoint: Endpoint | undefined): Lane {
    const tallies = this.setup.scenario.turns.map(({ expect }, index) =>
      ['is answered', ...expect.map(describeExpectation)].map((expectation) => ({
        turn: index + 1,
        expectation,
        passed: 0,
        failed: 0,
        skipped: 0,
      })),
    );
    return {
      endpoint,
      tallies,
      times: [],
      result: { name, runs: 0, passed: 0, expectations: tallies.flat() },
    };
  }

  /** One repeat. It ends at the first turn that fails, since the later ones build on it. */
  async play(lane: Lane): Promise<void> {
    const { scenario, signal } = this.setup;
    const played: Played[] = [];
    const passes = ({ faults }: Played) => !faults.some(Boolean);
    for (const step of scenario.turns) {
      if (played.every(passes)) played.push(await this.playTurn(step, lane, played.at(-1)?.turn));
      // A repeat that the user cut short says nothing of the agent.
      if (signal?.aborted) return;
    }
    for (const [index, tallies] of lane.tallies.entries()) {
      const { faults = [], exchangeId } = played[index] ?? {};
      for (const [at, tally] of tallies.entries()) {
        if (at < faults.length) count(tally, faults[at], exchangeId);
        else tally.skipped++;
      }
    }
    const times = played.flatMap(({ ms }) => ms ?? []);
    if (times.length === scenario.turns.length) lane.times.push(times.reduce((sum, ms) => sum + ms));
    lane.result.latency = latencyOf(lane.times);
    lane.result.runs++;
    if (played.every(passes)) lane.result.passed++;
  }

  close(): Promise<void> {
    return this.matcher.close();
  }

  private async playTurn(step: ScenarioTurn, lane: Lane, before: Turn | undefined): Promise<Played> {
    const limits = step.expect.flatMap((each) => (each.kind === 'time' ? each.seconds * 1000 : []));
    const limitMs = limits.length > 0 ? Math.min(...limits) : undefined;
    let turn: Turn;
    try {
      turn = await this.send(step, lane, before, limitMs);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return { faults: [error.message] };
    }
    this.wasReached ||= !turn.problem || turn.phase !== 'failed' || !isUnreachable(turn.problem);
    this.unreached = this.wasReached ? undefined : turn.problem;
    const findings = applyWaivers(turn.findings, this.setup.waivers);
    if (this.setup.judgeEveryTurn || step.expect.some(({ kind }) => kind === 'no-errors'))
      this.keep(findings, lane.result.name);

    const exchangeId = turn.problem?.exchangeId ?? turn.exchangeIds.at(turn.phase === 'done' ? -1 : 0);
    if (turn.phase !== 'done') {
      const isLate = limitMs && turn.phase === 'stopped';
      const fault = isLate ? `There was no answer within ${formatDuration(limitMs)}.` : turn.problem?.message;
      return { turn, exchangeId, faults: [fault ?? 'The answer broke off.'] };
    }
    // From the request, so that loading the gRPC libraries does not count against the agent.
    const request = this.services.context.workspace.traffic.find(turn.exchangeIds[0] ?? 0);
    const ms = (turn.endedAt ?? this.services.context.now()) - (request ?? turn).startedAt;
    const faults: Played['faults'] = [undefined];
    for (const expectation of step.expect)
      faults.push(await faultOf(expectation, { reply: turn.reply, findings, ms }, this.matcher));
    return { turn, exchangeId, ms, faults };
  }

  private async send(step: ScenarioTurn, { endpoint }: Lane, before: Turn | undefined, limitMs?: number) {
    const { chat, agents } = this.services;
    const { scenario, agentId, overrides, signal } = this.setup;
    const { text, parts = [], extensions, metadata, options = {} } = step;
    // In 0.1 it is the client that opens a session, and each repeat needs its own.
    const version = (endpoint ?? agents.get(agentId).endpoint)?.version;
    const fresh = version === '0.1' ? crypto.randomUUID() : '';
    const started = await chat.send({
      agentId,
      conversationId: this.conversationId,
      draft: {
        parts: text ? [{ kind: 'text', text }, ...parts] : parts,
        extensions,
        metadata,
        taskId: (isInterrupted(before?.reply.state) && before?.reply.taskId) || '',
        contextId: before?.reply.contextId ?? before?.message.contextId ?? fresh,
      },
      options,
      overrides: { ...overrides, endpoint, warn: this.conversationId ? undefined : overrides.warn },
    });
    const { turn } = started;
    if (!this.conversationId) chat.rename(turn.conversationId, excerpt(`Scenario: ${scenario.name}`, 80));
    this.conversationId = turn.conversationId;

    const stop = () => void chat.stop(turn.id);
    const timer = limitMs === undefined ? undefined : setTimeout(stop, limitMs + graceMs);
    return chat.wait(started, signal).finally(() => clearTimeout(timer));
  }

  private keep(findings: Finding[], subject: string): void {
    for (const finding of findings) {
      const key = JSON.stringify([subject, finding.rule, finding.pointer, finding.waived]);
      if (!this.found.has(key)) this.found.set(key, { ...finding, subject });
    }
  }
}
