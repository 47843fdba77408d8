import type { Services } from '#main/services';
import { ConformanceStore } from '#main/workspace/conformance-store';
import { agentColumn, type Cell, type ConformanceRun } from '#shared/conformance';
import type { Finding } from '#shared/finding';
import { fail } from '#shared/problem';
import { applyWaivers } from '#shared/review';
import { evidenceOf } from './evidence';
import type { Check, Result } from './report/model';

const evidencePerCheck = 8;

/** The conformance runs of the saved agents. Nothing here makes a request. */
export class ConformanceRuns {
  readonly store: ConformanceStore;

  constructor(private readonly services: Services) {
    this.store = new ConformanceStore(services.context.workspace.db);
  }

  /** With the agent's waivers as they are now. */
  get(runId: number): ConformanceRun {
    const run = this.store.get(runId) ?? fail('not-found', 'That run is no longer in the workspace.');
    const waivers = this.services.agents.reviews.waivers(run.agentId);
    return {
      ...run,
      cells: run.cells.map((cell) => ({ ...cell, findings: applyWaivers(cell.findings, waivers) })),
    };
  }

  /** The latest that ran to its end. */
  latest(agentId: string): ConformanceRun | undefined {
    const runId = this.store.latestFinishedId(agentId);
    return runId === undefined ? undefined : this.get(runId);
  }

  /** Adds a run to what a report says of the card: its checks, its findings, and the proof of each failure. */
  async addTo(result: Result, run: ConformanceRun): Promise<Result> {
    const checks = [...(result.checks ?? [])];
    const place = ({ column }: Cell) => run.columns.findIndex(({ name }) => name === column);
    // In the order of the card's interfaces, as in the window.
    for (const cell of run.cells.toSorted((a, b) => place(a) - place(b))) {
      const { rule, column, outcome, reason } = cell;
      checks.push({ rule, outcome, subject: column, reason, evidence: await this.evidence(cell) });
    }
    // The probe knows better than one fetch does whether the card is only at that address.
    const ofCard = result.findings.filter(({ rule }) => rule !== 'card-discovery');
    const known = new Set(ofCard.map(findingKey));
    const found = run.cells.flatMap(({ column, findings }) =>
      column === agentColumn
        ? findings.filter((finding) => !known.has(findingKey(finding)))
        : findings.map((finding) => ({ ...finding, subject: column })),
    );
    const { cardId } = this.services.agents.record(run.agentId);
    const cardChanged = (run.cardId !== undefined && run.cardId !== cardId) || undefined;
    return { ...result, findings: [...ofCard, ...found], checks, cardChanged };
  }

  private async evidence({ outcome, findings, tried }: Cell): Promise<Check['evidence']> {
    const ids = [...new Set(findings.flatMap(({ exchangeId }) => exchangeId ?? []))];
    if (outcome !== 'fail' || ids.length === 0) return undefined;
    const all = await evidenceOf(this.services.context.workspace.traffic, ids.slice(0, evidencePerCheck));
    return all.map((each) => ({ ...each, title: tried?.[each.exchangeId ?? 0] ?? each.title }));
  }
}

function findingKey({ rule, pointer, message }: Finding): string {
  return [rule, pointer, message].join('\n');
}
