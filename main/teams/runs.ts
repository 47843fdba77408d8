import { newTraceId } from '#main/a2a/client';
import { Mocks } from '#main/mock/mocks';
import type { Services } from '#main/services';
import type { StoredRun } from '#main/workspace/team-store';
import { type Part, textOf } from '#shared/a2a/model';
import type { Page } from '#shared/api/contract';
import { excerpt } from '#shared/format';
import { fail } from '#shared/problem';
import {
  type Hop,
  type HopState,
  hopLabels,
  isAnswered,
  isOverlooked,
  openHops,
  type Run,
  type RunSummary,
  stateOf,
} from '#shared/team';
import { checkLead, checkTeam } from './definition';
import { Driver } from './driver';
import { asParts, outputOf, readHop } from './hops';
import { keyFor } from './lead/key';
import { requireUsable } from './members';
import { resultOf } from './plan';
import { Teams } from './teams';

const undecided: HopState[] = ['running', 'waiting', 'unknown'];
const repeatable: HopState[] = ['waiting', 'failed', 'call-failed', 'canceled', 'unknown'];

/** The runs of all teams. Reading one makes no request. */
export class TeamRuns {
  private readonly teams: Teams;
  private readonly drivers = new Map<number, Driver>();

  constructor(private readonly services: Services) {
    this.teams = services.use(Teams);
    // Features close latest first, and a run has to end before the mocks that it calls.
    services.use(Mocks);
  }

  private get store() {
    return this.teams.store;
  }

  /** `key` is for this run's model, in place of the keychain's. */
  async start(teamId: string, parts?: Part[], key?: string): Promise<Run> {
    const { context } = this.services;
    const saved = this.teams.get(teamId);
    const { request: usual, ...team } = checkTeam(saved);
    const request = parts ?? asParts(usual);
    if (request.length === 0)
      fail('invalid-input', `There is nothing to ask "${team.name}".`, 'Give it a request, or use --input.');
    if (team.lead && !key) await keyFor(context.vault, saved, team.lead);
    await requireUsable(this.services, saved.members);

    const record = {
      team: { ...team, members: saved.members },
      title: excerpt(textOf(request), 80) || 'Attachments',
      traceId: newTraceId(),
      startedAt: context.now(),
      hops: [],
      steps: [],
    };
    const runId = this.store.addRun(teamId, record, request);
    this.drive(runId, key).proceed();
    return this.get(runId);
  }

  get(runId: number): Run {
    const { id, teamId, record, driver } = this.read(runId);
    return { ...structuredClone(record), id, teamId, state: stateOf(record, driver === 'alive') };
  }

  /** The run, once it has ended or needs the user. */
  async rested(runId: number): Promise<Run> {
    await this.drivers.get(runId)?.rested;
    return this.get(runId);
  }

  list(teamId: string, offset: number, limit: number): Page<RunSummary> {
    const { items, total } = this.store.runIds(teamId, offset, limit);
    const runs = this.services.context.workspace.db.damage.sound(items, (id) => this.get(id));
    return { items: runs.map(({ id, title, state, startedAt }) => ({ id, title, state, startedAt })), total };
  }

  result(runId: number): Part[] {
    const run = this.get(runId);
    const output = (hop: Hop) => outputOf(this.services.chat, hop);
    return run.state === 'completed' ? resultOf({ run, output }) : [];
  }

  answer(runId: number, index: number, parts: Part[]): Promise<void> {
    return this.actOn(runId, index, ['waiting'], (driver, hop) => driver.answer(hop, parts));
  }

  async retry(runId: number, index: number): Promise<void> {
    const run = this.get(runId);
    const seen = run.hops[index];
    if (!seen || !isOverlooked(run, seen))
      return this.actOn(runId, index, repeatable, (driver, hop) => driver.send(hop));
    // The lead's other calls stand. Only its answer has to be written again.
    const driver = this.resume(runId);
    const last = driver.run.steps.findLast(isAnswered);
    if (last?.calls.length === 0) last.isOutdated = true;
    driver.send(seen);
  }

  async rejoin(runId: number, index: number): Promise<void> {
    // A command that shares the workspace may have been killed since this process opened it.
    await this.services.chat.recover();
    const turnId = this.get(runId).hops[index]?.turnIds.at(-1);
    if (!turnId) fail('not-found', 'There is no record of this message to ask after.', 'Send it again.');
    return this.actOn(runId, index, ['unknown'], (driver, hop) => driver.rejoin(hop, turnId));
  }

  continue(runId: number): void {
    if (this.get(runId).state === 'completed')
      fail('invalid-input', 'This run has completed.', 'Start a new one.');
    this.resume(runId).proceed();
  }

  async cancel(runId: number): Promise<void> {
    if (this.get(runId).state !== 'completed') await this.drive(runId).cancel();
  }

  async remove(runId: number): Promise<void> {
    await this.drivers.get(runId)?.cancel();
    this.store.removeRun(runId);
    this.services.context.changed('teams');
  }

  async removeTeam(teamId: string): Promise<void> {
    const own = [...this.drivers.values()].filter(({ stored }) => stored.teamId === teamId);
    await Promise.all(own.map((driver) => driver.cancel()));
    await this.teams.remove(teamId);
  }

  async close(): Promise<void> {
    await Promise.all([...this.drivers.values()].map((driver) => driver.interrupt()));
  }

  /** While a run rests, its conversations may go on without it. */
  private read(runId: number): StoredRun {
    const stored = this.drivers.get(runId)?.stored ?? this.store.run(runId);
    if (stored.driver === 'alive' || stored.record.ending) return stored;
    for (const hop of openHops(stored.record)) {
      if (undecided.includes(hop.state)) Object.assign(hop, readHop(this.services.chat, hop));
      if (stored.driver === 'gone' && hop.state === 'running') hop.state = 'unknown';
    }
    for (const step of stored.record.steps.filter(({ endedAt }) => endedAt === undefined))
      step.problem = { code: 'interrupted', message: 'A2A Loupe was closed before the model had answered.' };
    return stored;
  }

  private drive(runId: number, key?: string): Driver {
    const known = this.drivers.get(runId);
    if (known) return known;
    const stored = this.read(runId);
    this.store.claim(runId);
    const { vault } = this.services.context;
    const modelKey = async () =>
      key ?? keyFor(vault, this.store.get(stored.teamId), checkLead(stored.record.team.lead));
    const onRest = () => this.drivers.delete(runId);
    const driver = new Driver(this.services, this.store, { ...stored, driver: 'alive' }, modelKey, onRest);
    this.drivers.set(runId, driver);
    return driver;
  }

  /** The members stay as they were. The lead's settings are the team's present ones, which may be the cure. */
  private resume(runId: number): Driver {
    const { lead } = this.store.get(this.get(runId).teamId);
    const driver = this.drive(runId);
    if (driver.isStopping) fail('invalid-input', 'This run is being canceled.', 'Wait until it has stopped.');
    const { run } = driver;
    if (run.team.lead && lead) run.team.lead = lead;
    run.ending = undefined;
    run.problem = undefined;
    return driver;
  }

  private async actOn(
    runId: number,
    index: number,
    states: HopState[],
    act: (driver: Driver, hop: Hop) => void | Promise<void>,
  ): Promise<void> {
    const run = this.get(runId);
    const seen = run.hops[index] ?? fail('not-found', 'The run has no such hop.');
    if (!openHops(run).includes(seen)) fail('invalid-input', 'The run has gone on since this hop.');
    if (!states.includes(seen.state))
      fail('invalid-input', `That cannot be done to this hop in its state: ${hopLabels[seen.state]}.`);
    const driver = this.resume(runId);
    await act(driver, driver.run.hops[index] ?? seen);
  }
}
