import type { Page } from '#shared/api/contract';
import type { FleetRow } from '#shared/api/qa';
import { impacts } from '#shared/card/diff/change';
import { type FleetFilter, type FleetSort, staleAfterMs } from '#shared/review';
import { type AgentRow, matchingWords, toRecord, toSummary } from './agent-store';
import { type Database, member } from './database';

export interface FleetQuery {
  query: string;
  filter: FleetFilter;
  sort: FleetSort;
  descending: boolean;
  offset: number;
  limit: number;
}

type Row = AgentRow & Pick<FleetRow, 'errors' | 'warnings'> & { protocol: FleetRow['protocol'] | null };

/** `address` is the URL of its source, or else the kind of that. */
export interface FleetMember {
  id: string;
  name: string;
  address: string;
}

const sourceKind = member('source', 'kind');
const hasOrAwaitsCard = `card_id IS NOT NULL OR coalesce(${sourceKind}, 'url') = 'url'`;

const filters: Record<FleetFilter, string> = {
  all: 'true',
  errors: 'errors > 0',
  drifted: 'drift IS NOT NULL',
  unapproved: 'approved_card_id IS NULL AND card_id IS NOT NULL',
  unreachable: "reachability IN ('unreachable', 'failing')",
  stale: 'card_id IS NOT NULL AND refreshed_at < stale_before',
};

function rank(column: string, values: readonly string[]): string {
  const cases = values.map((value, index) => `WHEN '${value}' THEN ${index}`);
  return `CASE ${column} ${cases.join(' ')} ELSE ${values.length} END`;
}

/** Ascending puts first what most needs attention. */
const orders: Record<FleetSort, string[]> = {
  name: ['sort_name'],
  reachability: [rank('reachability', ['unreachable', 'failing', 'unknown'])],
  protocol: ['protocol'],
  findings: ['-errors', '-warnings'],
  drift: [rank('drift', impacts), 'approved_card_id IS NULL'],
  refreshed: ['refreshed_at'],
};

function toFleetRow(row: Row): FleetRow {
  const record = toRecord(row);
  return {
    ...toSummary(record),
    protocol: row.protocol ?? undefined,
    errors: row.errors,
    warnings: row.warnings,
    approved: record.approvedCardId !== undefined,
    refreshFailure: record.refreshProblem?.message,
  };
}

/** All agents as one table. */
export class FleetStore {
  constructor(private readonly db: Database) {}

  list({ query, filter, sort, descending, offset, limit }: FleetQuery, now: number): Page<FleetRow> {
    const { where, words } = matchingWords(query);
    const from = `FROM agents, (SELECT ? AS stale_before) WHERE ${filters[filter]} AND ${where}`;
    const order = orders[sort].map((term) => `${term} ${descending ? 'DESC' : 'ASC'}`).join(', ');
    const values = [now - staleAfterMs, ...words];
    // Only the keys are sorted: a row also holds every skill's name, for the filter.
    const sql = `SELECT * FROM agents
      WHERE key IN (SELECT key ${from} ORDER BY ${order}, sort_name, key LIMIT ? OFFSET ?)
      ORDER BY ${order}, sort_name, key`;
    return {
      items: this.db.damage.sound(this.db.all<Row>(sql, ...values, limit, offset), toFleetRow),
      total: this.db.number(`SELECT count(*) ${from}`, ...values),
    };
  }

  /** The agents that have a card, or an address where one is due, by name. Damaged ones are among them. */
  reviewable(): FleetMember[] {
    return this.listed(hasOrAwaitsCard);
  }

  /** Those, and the ones that have only a scenario to be judged by. */
  reportable(): FleetMember[] {
    return this.listed(`${hasOrAwaitsCard} OR id IN (SELECT agent_id FROM scenarios)`);
  }

  private listed(where: string): FleetMember[] {
    const address = `coalesce(${member('source', 'url')}, ${sourceKind}, '')`;
    return this.db.all(
      `SELECT id, name, ${address} AS address FROM agents WHERE ${where} ORDER BY sort_name, key`,
    );
  }
}
