import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import type { Progress } from '#main/progress';
import type { Services } from '#main/services';
import { BulkRecorder } from '#main/workspace/bulk-recorder';
import type { Endpoint } from '#shared/a2a/protocol';
import type { FleetCheck } from '#shared/api/conformance';
import { agentColumn, type ConformanceRun, choosePrompts, type Prompts } from '#shared/conformance';
import { fail, toProblem } from '#shared/problem';
import { ConformanceRuns } from './conformance-runs';
import { allRules } from './probes/catalogue';
import type { Terms } from './probes/link';
import { planColumns, Rerun } from './probes/plan';
import { examine, type Job } from './probes/run';
import type { Report, Result } from './report/model';
import { Reviews } from './reviews';

const readMs = 10_000;
const workMs = 30_000;
export const agentsAtOnce = 8;

export interface CheckOptions extends Partial<Pick<Terms, 'overrides' | 'otherIdentity' | 'signal'>> {
  allowTasks?: boolean;
  prompts?: Partial<Prompts>;
  /** For each call, and for each task to settle. */
  timeoutSeconds?: number;
  /** In place of those that the card declares. */
  endpoints?: Endpoint[];
  /** Tries again only what failed in this run. */
  rerunOf?: number;
  /** The card was read a moment ago. */
  cardIsFresh?: boolean;
  /** For a workspace that ends with the command. Of the probes' exchanges, only those behind a finding are stored. */
  keepsOnlyEvidence?: boolean;
}

export function conformanceReport(results: Result[], failOn: Report['failOn'], createdAt: number): Report {
  return { title: 'A2A conformance', createdAt, failOn, rules: allRules, results };
}

/** A run makes hundreds of exchanges for each agent, and a report quotes only a few of them. */
async function examineForEvidence({ services, report, ...job }: Job): Promise<void> {
  const { workspace, now } = services.context;
  const recorder = new BulkRecorder(workspace, now, () => {});
  const inBulk = services.recordingTo(recorder);
  const cited = new Set<number | undefined>();
  try {
    await examine({
      ...job,
      services: inBulk,
      report(cells) {
        for (const { exchangeId } of cells.flatMap(({ findings }) => findings)) cited.add(exchangeId);
        report(cells);
      },
    });
  } finally {
    inBulk.context.net.close();
  }
  recorder.commitOnly(cited);
}

/** Runs the probes on saved agents, and keeps the results. */
export class Conformance {
  private readonly runs: ConformanceRuns;

  constructor(private readonly services: Services) {
    this.runs = services.use(ConformanceRuns);
  }

  async check(agentId: string, options: CheckOptions = {}): Promise<ConformanceRun> {
    const { services, runs } = this;
    const { agents, context } = services;
    const { allowTasks = false, rerunOf, timeoutSeconds, signal = new AbortController().signal } = options;
    setMaxListeners(0, signal);
    const rerun = rerunOf === undefined ? undefined : this.rerun(agentId, rerunOf, allowTasks);
    await services.intake.ensureCard(agentId, signal);
    if (!agents.load(agentId).document)
      fail(
        'no-card',
        'This agent has no card, so there is nothing to hold it to.',
        'Add it by the URL of its card.',
      );
    await services.use(Reviews)[options.cardIsFresh ? 'verify' : 'validate'](agentId, signal);

    const agent = agents.load(agentId);
    const prompts = allowTasks ? choosePrompts(agent.card, options.prompts) : undefined;
    const planned = planColumns(agent, options.endpoints);
    if (!planned.some(({ endpoint }) => endpoint))
      fail('no-endpoint', 'The card declares no interface that can be called, so no probe can run.');
    const columns = [{ name: agentColumn }, ...planned.map(({ name, url }) => ({ name, url }))];
    const timeoutMs = timeoutSeconds && timeoutSeconds * 1000;
    const { overrides, otherIdentity } = options;
    const terms = {
      prompts,
      overrides,
      otherIdentity,
      signal,
      readMs: timeoutMs ?? readMs,
      workMs: timeoutMs ?? workMs,
    };

    const plan = { allowTasks, prompts, rerunOf, cardId: agent.record.cardId, columns };
    const runId = runs.store.begin(agentId, plan, context.now());
    const report = (cells: ConformanceRun['cells']) => {
      runs.store.save(runId, cells);
      context.changed('checks');
    };
    let finished = false;
    try {
      report(rerun?.kept(columns) ?? []);
      const job = { services, agent, columns: planned, terms, rerun, report };
      await (options.keepsOnlyEvidence ? examineForEvidence(job) : examine(job));
      finished = !signal.aborted;
    } finally {
      runs.store.end(runId, !finished, context.now());
      context.changed('checks');
    }
    return runs.get(runId);
  }

  /** The card as it is now, with what this run found. */
  async result(run: ConformanceRun, target?: string): Promise<Result> {
    return this.runs.addTo(await this.services.use(Reviews).result(run.agentId, target), run);
  }

  /** One agent's failure stops no other. */
  async checkAll(
    agentIds: string[],
    options: CheckOptions,
    { signal, onProgress }: Progress,
  ): Promise<FleetCheck> {
    const outcome: FleetCheck = { checked: 0, failures: [] };
    const limit = pLimit(agentsAtOnce);
    onProgress?.(0, agentIds.length);
    const checkOne = async (agentId: string) => {
      if (signal?.aborted) return;
      try {
        if ((await this.check(agentId, { ...options, signal })).state === 'done') outcome.checked++;
      } catch (error) {
        if (!signal?.aborted) outcome.failures.push({ agentId, problem: toProblem(error) });
      }
      onProgress?.(outcome.checked + outcome.failures.length, agentIds.length);
    };
    await limit.map(agentIds, checkOne);
    return outcome;
  }

  private rerun(agentId: string, runId: number, allowTasks: boolean): Rerun {
    const earlier = this.runs.store.get(runId);
    if (earlier?.agentId !== agentId) fail('not-found', 'This agent has no such run.');
    if (earlier.allowTasks && !allowTasks)
      fail('invalid-input', 'That run made tasks, so trying its failures again needs the same consent.');
    return new Rerun(earlier);
  }
}
