import type { Page } from '#shared/api/contract';
import type { Delivery, DeliveryVerdict, TaskEntry } from '#shared/api/tasks';
import { excerpt } from '#shared/format';
import { type Database, member } from './database';

type Row = {
  [Field in keyof TaskEntry]-?:
    | NonNullable<TaskEntry[Field]>
    | (undefined extends TaskEntry[Field] ? null : never);
};

/** The latest turn of each task, and each turn that may have begun a task whose id never arrived. */
const tasks = `FROM turns JOIN conversations ON conversations.id = conversation_id
  WHERE phase != 'failed' AND (task_id IS NOT NULL OR phase != 'done')
    AND NOT EXISTS (
      SELECT 1 FROM turns AS later JOIN conversations AS its ON its.id = later.conversation_id
      WHERE later.task_id = turns.task_id AND later.id > turns.id AND later.phase != 'failed'
        AND its.agent_id = conversations.agent_id)`;

const isUnfinished = `(phase IN ('running', 'unknown', 'stopped')
  OR coalesce(state, '') NOT IN ('completed', 'failed', 'canceled', 'rejected'))`;

/** Tasks, deliveries and comparisons, as views of the turns and the traffic. */
export class TaskStore {
  constructor(private readonly db: Database) {}

  known(
    { agentId, unfinished }: { agentId?: string; unfinished: boolean },
    offset: number,
    limit: number,
  ): Page<TaskEntry> {
    const chosen = `${tasks} AND agent_id = coalesce(?, agent_id) AND ${unfinished ? isUnfinished : 'true'}`;
    const rows = this.db.all<Row>(
      `SELECT turns.id AS turnId, conversation_id AS conversationId, agent_id AS agentId, task_id AS taskId,
         state, phase, started_at AS startedAt,
         coalesce(substr(${member('message', 'parts[0].text')}, 1, 400), title) AS title
       ${chosen} ORDER BY turns.id DESC LIMIT ? OFFSET ?`,
      agentId,
      limit,
      offset,
    );
    return {
      items: rows.map((row) => ({
        ...row,
        taskId: row.taskId ?? undefined,
        state: row.state ?? undefined,
        title: excerpt(row.title, 80),
      })),
      total: this.db.number(`SELECT count(*) ${chosen}`, agentId),
    };
  }

  unknownTurnIds(): number[] {
    const sql = `SELECT turns.id ${tasks} AND phase = 'unknown' ORDER BY turns.id`;
    return this.db.all<{ id: number }>(sql).map(({ id }) => id);
  }

  addDelivery(exchangeId: number, verdict: DeliveryVerdict, summary: string): void {
    this.db.run('INSERT INTO deliveries VALUES (?, ?, ?)', exchangeId, verdict, summary);
  }

  deliveries(offset: number, limit: number): Page<Delivery> {
    const sql = `SELECT started_at AS at, verdict, summary, exchange_id AS exchangeId
      FROM deliveries JOIN exchanges ON exchanges.id = exchange_id ORDER BY exchange_id DESC LIMIT ? OFFSET ?`;
    return {
      items: this.db.all<Delivery>(sql, limit, offset),
      total: this.db.number('SELECT count(*) FROM deliveries'),
    };
  }

  markComparison(conversationId: number, title: string): void {
    this.db.run('UPDATE conversations SET is_comparison = 1, title = ? WHERE id = ?', title, conversationId);
  }

  latestComparison(agentId: string): number | undefined {
    const sql = 'SELECT max(id) FROM conversations WHERE agent_id = ? AND is_comparison';
    return this.db.number(sql, agentId) || undefined;
  }
}
