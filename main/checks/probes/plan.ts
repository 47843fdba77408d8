import type { LoadedAgent } from '#main/agents/agents';
import { isSameEndpoint, offeredEndpoints } from '#shared/a2a/choose-endpoint';
import { type Endpoint, protocolLabel } from '#shared/a2a/protocol';
import { type Cell, type Column, type ConformanceRun, cellKey } from '#shared/conformance';
import { excerpt } from '#shared/format';
import { fail } from '#shared/problem';

/** A card may list any number, and each one costs the agent a hundred calls. */
const mostInterfaces = 24;

/** With no endpoint, it is an interface that cannot be called. */
export interface PlannedColumn extends Column {
  endpoint?: Endpoint;
}

/** A column for each interface that the card declares, and one for an endpoint that the user has set. */
export function planColumns({ card, fetch, record }: LoadedAgent, only?: Endpoint[]): PlannedColumn[] {
  const offered = offeredEndpoints(card, fetch?.url);
  const chosen = record.settings.choice?.manual ? record.settings.choice.endpoint : undefined;
  const own = chosen && !offered.some((endpoint) => isSameEndpoint(endpoint, chosen)) ? [chosen] : [];
  const callable = (only ?? [...offered, ...own]).map((endpoint) => ({ ...endpoint, endpoint }));
  const foreign = card.interfaces.filter(
    (entry) =>
      entry.source !== 'provider' &&
      offeredEndpoints({ ...card, interfaces: [entry] }, fetch?.url).length === 0,
  );
  const all = [...callable, ...(only ? [] : foreign.map((entry) => ({ ...entry, endpoint: undefined })))];
  if (all.length > mostInterfaces) {
    fail(
      'limit',
      `The card declares ${all.length} interfaces, and a run takes ${mostInterfaces} at most.`,
      'Check one at a time, with check --endpoint.',
    );
  }
  const uses = new Map<string, number>();
  return all.map(({ url, endpoint, ...protocol }) => {
    const label = excerpt(protocolLabel(protocol), 40);
    const use = (uses.get(label) ?? 0) + 1;
    uses.set(label, use);
    return { name: use > 1 ? `${label} (${use})` : label, url, endpoint };
  });
}

/** When one of these fails, most of its column is skipped. */
const gates = ['iface-answers', 'send-basic'];

/** Which probes a rerun needs, and which of its results replace the earlier ones. */
export class Rerun {
  private readonly earlier: Map<string, Cell>;
  private readonly wanted = new Set<string>();
  private readonly wholeColumns = new Set<string>();

  constructor(run: ConformanceRun) {
    this.earlier = new Map(run.cells.map((cell) => [cellKey(cell), cell]));
    for (const { rule, column, outcome, shownBy = [] } of run.cells) {
      if (rule === 'iface-answers' && outcome === 'skipped') this.wholeColumns.add(column);
      if (outcome !== 'fail') continue;
      if (gates.includes(rule)) this.wholeColumns.add(column);
      for (const each of [rule, ...shownBy]) this.wanted.add(cellKey({ rule: each, column }));
    }
  }

  wants(rule: string, column: string): boolean {
    const key = cellKey({ rule, column });
    return this.wholeColumns.has(column) || this.wanted.has(key) || !this.earlier.has(key);
  }

  /** The few calls of a rerun say less of a reply rule than a whole run did, unless they break it. */
  replaces(cell: Cell): boolean {
    return cell.outcome === 'fail' || this.wants(cell.rule, cell.column);
  }

  kept(columns: Column[]): Cell[] {
    return [...this.earlier.values()].filter(
      ({ rule, column }) => columns.some(({ name }) => name === column) && !this.wants(rule, column),
    );
  }
}
