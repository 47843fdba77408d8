import { setMaxListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { arrivalOf } from '#main/agents/lookup';
import type { Progress } from '#main/progress';
import type { Services } from '#main/services';
import { type FleetMember, type FleetQuery, FleetStore } from '#main/workspace/fleet-store';
import type { Page } from '#shared/api/contract';
import type { Batch, FleetRow } from '#shared/api/qa';
import { cardLikeness } from '#shared/card/recognise';
import { Failure, fail, toProblem } from '#shared/problem';
import { isRefreshable } from '#shared/review';
import { perHost } from './per-host';
import { Reviews } from './reviews';
import { shownAddress } from './shown-address';

interface Step {
  target: string;
  /** The address that it waits on, if any. */
  address?: string;
  run(): Promise<{ changed: boolean }>;
}

/** Work on all of the saved agents at once. */
export class Fleet {
  private readonly store: FleetStore;
  private readonly reviews: Reviews;

  constructor(private readonly services: Services) {
    this.store = new FleetStore(services.context.workspace.db);
    this.reviews = services.use(Reviews);
  }

  list(query: FleetQuery): Page<FleetRow> {
    return this.store.list(query, this.services.context.now());
  }

  agentIds(): string[] {
    return this.store.reviewable().map(({ id }) => id);
  }

  async importList(text: string, progress: Progress): Promise<Batch> {
    const { readTargetList } = await import('./target-list');
    const steps = readTargetList('The list', text).map(({ target, problem }) => ({
      target: shownAddress(target),
      address: target,
      run: async () => {
        if (problem) throw new Failure(problem);
        const { intake } = this.services;
        const lookup = await intake.fromUrl(target, { signal: progress.signal });
        if (lookup.problem) await intake.saveUnread(target, lookup.attempts, lookup.problem);
        return intake.save(arrivalOf(lookup));
      },
    }));
    return runAll(steps, progress);
  }

  importCards(files: { name: string; bytes: Buffer }[]): Promise<Batch> {
    const steps = files.map(({ name, bytes }) => ({
      target: name,
      run: async () => {
        const lookup = this.services.intake.fromBytes({ kind: 'file', name }, bytes);
        const parsed = lookup.arrival?.document?.parsed;
        const isOtherJson = parsed?.ok && cardLikeness(parsed.json) !== 'card';
        if (isOtherJson) fail('no-card', `${name} is JSON, but does not look like an Agent Card.`);
        return this.services.intake.save(arrivalOf(lookup));
      },
    }));
    return runAll(steps, {});
  }

  refresh(progress: Progress): Promise<Batch> {
    const { agents, context } = this.services;
    const members = context.workspace.db.damage.sound(this.store.reviewable(), (member) =>
      isRefreshable(agents.record(member.id).source) ? [member] : [],
    );
    return runAll(
      stepsOf(members.flat(), (id) => this.reviews.refresh(id, progress.signal)),
      progress,
    );
  }

  validate(progress: Progress): Promise<Batch> {
    return runAll(
      stepsOf(this.store.reviewable(), (id) => this.reviews.validate(id, progress.signal)),
      progress,
    );
  }
}

function stepsOf(members: FleetMember[], work: (agentId: string) => ReturnType<Step['run']>): Step[] {
  return members.map(({ id, name, address }) => ({ target: name, address, run: () => work(id) }));
}

/** One step's failure stops no other. */
async function runAll(steps: Step[], { signal, onProgress }: Progress): Promise<Batch> {
  const batch: Batch = { succeeded: 0, changed: 0, failures: [], cancelled: false };
  const pace = perHost();
  if (signal) setMaxListeners(0, signal);
  onProgress?.(0, steps.length);

  const take = async ({ target, run }: Step) => {
    // Steps that wait on no host would otherwise keep the window waiting until the last.
    await nextTurn();
    if (signal?.aborted) return;
    try {
      const { changed } = await run();
      batch.succeeded++;
      if (changed) batch.changed++;
    } catch (error) {
      if (signal?.aborted) return;
      batch.failures.push({ target, problem: toProblem(error) });
    }
    onProgress?.(batch.succeeded + batch.failures.length, steps.length);
  };
  await Promise.all(steps.map((step) => pace(step.address ?? '', () => take(step))));
  return { ...batch, cancelled: signal?.aborted ?? false };
}
