import type { Recorder, Recording } from '#main/net/request';
import type { Page } from '#shared/api/contract';
import type {
  Burst,
  Exchange,
  ExchangeEnd,
  Purpose,
  RequestHead,
  ResponseHead,
  TrafficFilter,
} from '#shared/api/traffic';
import { fail, type Problem } from '#shared/problem';
import { keptIn, naming } from './damage';
import { type Database, fromJson, member, toBuffer, toJson } from './database';
import { hasGone, thisProcess } from './owner';
import { findingsShape, problemShape, readStored } from './stored-json';

export interface Batch {
  firstFrame: number;
  at: number;
  bytes: Buffer;
}

export interface ExchangeSoFar {
  /** A reserved one. */
  id?: number;
  startedAt: number;
  purpose: Purpose;
  request: RequestHead;
  body?: Buffer;
  response?: ResponseHead;
  end?: ExchangeEnd;
}

interface Row {
  id: number;
  agent_id: string | null;
  turn_id: number | null;
  owner: string | null;
  started_at: number;
  purpose: string;
  request: string;
  response: string | null;
  ending: string;
  findings: string | null;
  refused: number;
  judged: number;
  total_frames: number | null;
  total_bytes: number | null;
}

const withTotals = `SELECT exchanges.*, total_frames, total_bytes FROM exchanges LEFT JOIN batches ON batches.id =
  (SELECT id FROM batches WHERE exchange_id = exchanges.id ORDER BY total_frames DESC LIMIT 1)`;

const headers = [['']];

const toExchange = naming(
  (row: Row) => `exchange ${row.id}`,
  (row): Exchange => ({
    id: row.id,
    purpose: {
      ...readStored<Purpose>(row.purpose, { label: '', 'protocol?': { binding: '', version: '' } }),
      agentId: row.agent_id ?? undefined,
      turnId: row.turn_id ?? undefined,
    },
    startedAt: row.started_at,
    request: readStored(row.request, { method: '', url: '', headers }),
    response: fromJson(row.response, { framing: '', headers }),
    frameCount: row.total_frames ?? 0,
    responseBytes: row.total_bytes ?? 0,
    open: row.owner !== null,
    findings: fromJson(row.findings, findingsShape) ?? [],
    refused: row.refused === 1,
    judged: row.judged === 1,
    ...readStored<ExchangeEnd>(row.ending, { timing: {}, 'problem?': problemShape }),
  }),
  keptIn('exchanges', 'id'),
);

const label = member('purpose', 'label');
const status = `CASE WHEN owner IS NOT NULL THEN 'open'
  WHEN refused OR ${member('response', 'status')} >= 400 OR ${member('ending', 'grpcStatus.code')} > 0 THEN 'error'
  WHEN ${member('ending', 'problem')} IS NOT NULL THEN 'failed'
  WHEN ${member('response', 'status')} >= 300 THEN 'redirect' ELSE 'ok' END`;

function matching(filter: TrafficFilter) {
  const given = Object.entries({
    agent_id: filter.agentId,
    turn_id: filter.turnId,
    [status]: filter.status,
    [label]: filter.method,
    [member('purpose', 'protocol.binding')]: filter.binding,
    'findings IS NOT NULL': filter.hasFindings ? 1 : undefined,
  }).filter(([, value]) => value !== undefined);
  return {
    where: given.map(([term]) => `(${term}) = ?`).join(' AND ') || 'true',
    values: given.map(([, value]) => value),
  };
}

export class TrafficStore {
  constructor(private readonly db: Database) {}

  /** Appends each exchange as it happens, and calls `changed` after every write. */
  recorder(now: () => number, changed: () => void): Recorder {
    return {
      begin: (purpose, request, body) => this.record({ startedAt: now(), purpose, request, body }, changed),
    };
  }

  /** Sets ids aside for exchanges that will be written later, and gives the last of them. */
  reserveIds(count: number): number {
    return this.db.transaction(() => {
      const last = this.db.number("SELECT seq FROM sqlite_sequence WHERE name = 'exchanges'") + count;
      this.db.run("DELETE FROM sqlite_sequence WHERE name = 'exchanges'");
      this.db.run("INSERT INTO sqlite_sequence VALUES ('exchanges', CAST(? AS INTEGER))", last);
      return last;
    });
  }

  find(id: number): Exchange | undefined {
    const row = this.db.get<Row>(`${withTotals} WHERE exchanges.id = ?`, id);
    return row && toExchange(row);
  }

  get(id: number): Exchange {
    return this.find(id) ?? fail('not-found', 'That exchange has been pruned from this workspace.');
  }

  /** Newest first. */
  list(filter: TrafficFilter, offset: number, limit: number): Page<Exchange> {
    const { where, values } = matching(filter);
    const sql = `${withTotals} WHERE ${where} ORDER BY exchanges.id DESC LIMIT ? OFFSET ?`;
    return {
      items: this.db.damage.sound(this.db.all<Row>(sql, ...values, limit, offset), toExchange),
      total: this.db.number(`SELECT count(*) FROM exchanges WHERE ${where}`, ...values),
    };
  }

  /** The exchanges older than this one, newest first. */
  before(id: number, limit: number, filter: TrafficFilter = {}): Exchange[] {
    const { where, values } = matching(filter);
    return this.soundBefore(id, limit, where, values);
  }

  methods(agentId?: string): string[] {
    const { where, values } = matching({ agentId });
    const sql = `SELECT DISTINCT ${label} AS label FROM exchanges WHERE label NOTNULL AND ${where} ORDER BY label LIMIT 200`;
    return this.db.all<{ label: string }>(sql, ...values).map(({ label }) => label);
  }

  /** The newest exchange older than this one that the rules have not seen all of. */
  unjudgedBefore(id: number): Exchange | undefined {
    return this.soundBefore(id, 1, 'judged = 0')[0];
  }

  saveReview(
    id: number,
    { findings, refused, judged }: Pick<Exchange, 'findings' | 'refused' | 'judged'>,
  ): void {
    const json = findings.length > 0 ? toJson(findings) : undefined;
    const sql = 'UPDATE exchanges SET findings = ?, refused = ?, judged = ? WHERE id = ?';
    this.db.derive(() => this.db.run(sql, json, Number(refused), Number(judged), id));
  }

  /** The frames in at most `count` runs, divided at the longest gaps. */
  bursts(id: number, count: number): Burst[] {
    const starts = this.db.all<{ frame: number; at: number; previous: number | null; last: number }>(
      `SELECT * FROM (
         SELECT first_frame AS frame, at, lag(at) OVER (ORDER BY total_frames) AS previous, max(at) OVER () AS last
         FROM batches WHERE exchange_id = ?
       ) WHERE previous IS NULL OR at - previous >= 1 ORDER BY at - previous DESC NULLS FIRST LIMIT ?`,
      id,
      count,
    );
    const { frameCount } = this.get(id);
    return starts
      .sort((a, b) => a.frame - b.frame)
      .map(({ frame, at, last }, index) => {
        const next = starts[index + 1];
        return {
          firstFrame: frame,
          lastFrame: (next?.frame ?? frameCount) - 1,
          from: at,
          to: next?.previous ?? last,
        };
      });
  }

  requestBody(id: number): Buffer | undefined {
    const row = this.db.get<{ bytes: Uint8Array }>(
      'SELECT bytes FROM request_bodies WHERE exchange_id = ?',
      id,
    );
    return row && toBuffer(row.bytes);
  }

  /** In order, from the batch that holds `fromFrame`. One batch is in memory at a time. */
  *batches(id: number, fromFrame = 0): Generator<Batch> {
    for (let next = fromFrame; ; ) {
      const row = this.db.get<{ first_frame: number; total_frames: number; at: number; bytes: Uint8Array }>(
        'SELECT * FROM batches WHERE exchange_id = ? AND total_frames > ? ORDER BY total_frames LIMIT 1',
        id,
        next,
      );
      if (!row) return;
      yield { firstFrame: row.first_frame, at: row.at, bytes: toBuffer(row.bytes) };
      next = row.total_frames;
    }
  }

  /** Discovery runs before there is an agent to record it under. */
  assign(ids: number[], agentId: string): void {
    for (const id of ids) this.db.run('UPDATE exchanges SET agent_id = ? WHERE id = ?', agentId, id);
  }

  /** Ends the exchanges of processes that have gone. */
  closeAbandoned(problem: Problem): void {
    const open = this.db.all<{ id: number; owner: string }>(
      'SELECT id, owner FROM exchanges WHERE owner IS NOT NULL',
    );
    const abandoned = open.filter(({ owner }) => hasGone(owner));
    for (const { id, timing } of this.db.damage.sound(abandoned, ({ id }) => this.get(id)))
      this.db.derive(() => this.end(id, { timing, problem }));
  }

  /** A running turn keeps its exchanges, since its reply is nowhere else yet. */
  prune(before: number): number {
    return this.db.run(
      `DELETE FROM exchanges WHERE started_at <= ? AND owner IS NULL
         AND NOT EXISTS (SELECT 1 FROM turns WHERE turns.id = turn_id AND turns.owner IS NOT NULL)`,
      before,
    ).changes;
  }

  bytes(): number {
    return this.db.number(
      `SELECT (SELECT total(length(bytes)) FROM batches) + (SELECT total(length(bytes)) FROM request_bodies)`,
    );
  }

  record(soFar: ExchangeSoFar, changed: () => void): Recording {
    const { db } = this;
    const { startedAt, request, body, response, end } = soFar;
    const { agentId, turnId, ...purpose } = soFar.purpose;
    const id = db.transaction(() => {
      const exchange = db.run(
        `INSERT INTO exchanges (id, agent_id, turn_id, owner, started_at, purpose, request, response, ending)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        soFar.id,
        agentId,
        turnId,
        end ? undefined : thisProcess,
        startedAt,
        toJson(purpose),
        toJson(request),
        toJson(response),
        toJson(end ?? { timing: {} }),
      );
      if (body?.length) db.run('INSERT INTO request_bodies VALUES (?, ?)', exchange.id, body);
      return exchange.id;
    });
    changed();

    let frames = 0;
    let size = 0;
    return {
      id,
      startedAt,
      respond: (head, timing) => {
        db.run(
          'UPDATE exchanges SET response = ?, ending = ? WHERE id = ?',
          toJson(head),
          toJson({ timing }),
          id,
        );
        changed();
      },
      append: (bytes, frameCount, at) => {
        size += bytes.length;
        db.run(
          'INSERT INTO batches VALUES (NULL, ?, ?, ?, ?, ?, ?)',
          id,
          frames,
          frames + frameCount,
          size,
          at,
          bytes,
        );
        frames += frameCount;
        changed();
      },
      end: (end) => {
        this.end(id, end);
        changed();
      },
    };
  }

  /** Reads on past damaged ones, since fewer than `limit` means that there are no more. */
  private soundBefore(
    id: number,
    limit: number,
    where: string,
    values: (string | number | undefined)[] = [],
  ): Exchange[] {
    const sql = `${withTotals} WHERE exchanges.id < ? AND ${where} ORDER BY exchanges.id DESC LIMIT ?`;
    const found: Exchange[] = [];
    for (let from: number | undefined = id; from !== undefined && found.length < limit; ) {
      const rows: Row[] = this.db.all(sql, from, ...values, limit - found.length);
      found.push(...this.db.damage.sound(rows, toExchange));
      from = rows.at(-1)?.id;
    }
    return found;
  }

  private end(id: number, end: ExchangeEnd): void {
    this.db.run('UPDATE exchanges SET owner = NULL, ending = ? WHERE id = ?', toJson(end), id);
  }
}
