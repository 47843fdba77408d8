import type { TaskState } from '#shared/a2a/model';
import { emptyReply } from '#shared/a2a/reply';
import type { Conversation, Turn, TurnProgress } from '#shared/api/chat';
import type { Page } from '#shared/api/contract';
import { fail } from '#shared/problem';
import { called, keptIn, naming } from './damage';
import { type Database, fromJson, toJson } from './database';
import { hasGone, thisProcess } from './owner';
import { endpointShape, findingsShape, problemShape, readStored } from './stored-json';

interface TurnRow {
  id: number;
  conversation_id: number;
  agent_id: string;
  title: string;
  started_at: number;
  progress: string;
  endpoint: string;
  options: string;
  message: string;
  reply: string | null;
}

/** Where a conversation stands. */
export interface Position {
  taskId?: string;
  contextId?: string;
  state?: TaskState;
}

const parts = [{ kind: '', 'text?': '' }];
const output = { parts, from: {} };
const replyShape = { timeline: [{ state: '' }], outputs: [output], progress: [output], 'closing?': output };
const progressShape = { phase: '', findings: findingsShape, exchangeIds: [0], 'problem?': problemShape };

const toTurn = naming(
  (row: TurnRow) => `message ${row.id} of ${called('conversation', row.title)}`,
  (row): Turn => ({
    id: row.id,
    conversationId: row.conversation_id,
    agentId: row.agent_id,
    startedAt: row.started_at,
    endpoint: readStored(row.endpoint, endpointShape),
    options: readStored(row.options, {}),
    message: readStored(row.message, { parts }),
    reply: fromJson(row.reply, replyShape) ?? emptyReply,
    ...readStored<TurnProgress>(row.progress, progressShape),
  }),
  keptIn('turns', 'id'),
);

export function progressOf(turn: Turn): TurnProgress {
  const { phase, following, settledAs, endedAt, problem, findings, exchangeIds, revision } = turn;
  return { phase, following, settledAs, endedAt, problem, findings, exchangeIds, revision };
}

export class ChatStore {
  /** Turns whose end could not be written, as on a full disk. They are written with the next that can be. */
  private readonly unsaved = new Map<number, Turn>();

  constructor(private readonly db: Database) {}

  addConversation(agentId: string, title: string, at: number): number {
    return this.db.run(
      'INSERT INTO conversations (agent_id, title, updated_at) VALUES (?, ?, ?)',
      agentId,
      title,
      at,
    ).id;
  }

  conversations(agentId: string, offset: number, limit: number): Page<Conversation> {
    const rows = this.db.all<Omit<Conversation, 'running'> & { running: number }>(
      `SELECT id, agent_id AS agentId, title, updated_at AS updatedAt,
         EXISTS (SELECT 1 FROM turns WHERE conversation_id = conversations.id AND owner IS NOT NULL) AS running
       FROM conversations WHERE agent_id = ? ORDER BY updated_at DESC, id DESC LIMIT ? OFFSET ?`,
      agentId,
      limit,
      offset,
    );
    return {
      items: rows.map((row) => ({ ...row, running: row.running === 1 })),
      total: this.db.number('SELECT count(*) FROM conversations WHERE agent_id = ?', agentId),
    };
  }

  /** The agent's latest conversation in this context or task, if there is one. */
  conversationWith(agentId: string, { taskId, contextId }: Position): number | undefined {
    return this.db.get<{ id: number }>(
      `SELECT conversation_id AS id FROM turns JOIN conversations ON conversations.id = conversation_id
       WHERE agent_id = ? AND (task_id = ? OR context_id = ?) ORDER BY turns.id DESC LIMIT 1`,
      agentId,
      taskId,
      contextId,
    )?.id;
  }

  renameConversation(id: number, title: string): void {
    this.db.run('UPDATE conversations SET title = ? WHERE id = ?', title, id);
  }

  removeConversation(id: number): void {
    this.db.run('DELETE FROM conversations WHERE id = ?', id);
  }

  /** Written before the message leaves, so that no send goes unrecorded. */
  addTurn(turn: Omit<Turn, 'id'>): Turn {
    const { id } = this.db.run(
      `INSERT INTO turns (conversation_id, owner, started_at, progress, endpoint, options, message, task_id)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
      turn.conversationId,
      thisProcess,
      turn.startedAt,
      toJson(progressOf({ ...turn, id: 0 })),
      toJson(turn.endpoint),
      toJson(turn.options),
      toJson(turn.message),
      turn.message.taskId,
    );
    this.db.run('UPDATE conversations SET updated_at = ? WHERE id = ?', turn.startedAt, turn.conversationId);
    return { ...turn, id };
  }

  /** Takes up a turn that has ended, unless another process has. Its saved reply is where a replay starts. */
  reopenTurn(id: number): boolean {
    this.writeUnsaved();
    const sql = `UPDATE turns SET owner = ?, phase = 'running',
      folded_through = (SELECT coalesce(max(id), 0) FROM exchanges WHERE turn_id = turns.id)
      WHERE id = ? AND owner IS NULL`;
    return this.db.run(sql, thisProcess, id).changes > 0;
  }

  foldedThrough(id: number): number {
    return this.db.number('SELECT folded_through FROM turns WHERE id = ?', id);
  }

  /** The turn in which the task last went on. Only that one may take in what the agent says of it now. */
  latestTurnOfTask(agentId: string, taskId: string): Turn | undefined {
    const where = "agent_id = ? AND task_id = ? AND phase != 'failed' ORDER BY turns.id DESC LIMIT 1";
    return this.select(where, agentId, taskId)[0];
  }

  saveTurn(turn: Turn): void {
    try {
      this.write(turn);
    } catch (error) {
      if (turn.phase !== 'running' && !this.db.isReadOnly) this.unsaved.set(turn.id, turn);
      throw error;
    }
    this.unsaved.delete(turn.id);
    this.writeUnsaved();
  }

  private writeUnsaved(): void {
    try {
      for (const turn of this.unsaved.values()) {
        this.write(turn);
        this.unsaved.delete(turn.id);
      }
    } catch {
      // There is no room for it yet. At worst, the next start rebuilds it from its traffic.
    }
  }

  /** While a turn runs, its reply is in the traffic alone. */
  private write(turn: Turn): void {
    const running = turn.phase === 'running';
    // An agent need not repeat the context that it was given.
    const { taskId = turn.message.taskId, state, contextId = state && turn.message.contextId } = turn.reply;
    this.db.run(
      `UPDATE turns SET owner = ?, indexed = 0, task_id = ?, context_id = ?, state = ?, phase = ?, progress = ?,
         reply = coalesce(?, reply) WHERE id = ?`,
      running ? thisProcess : null,
      taskId,
      contextId,
      turn.settledAs ?? state,
      turn.phase,
      toJson(progressOf(turn)),
      running ? null : toJson(turn.reply),
      turn.id,
    );
  }

  turn(id: number): Turn {
    return (
      this.select('turns.id = ?', id)[0] ?? fail('not-found', 'That message is no longer in this workspace.')
    );
  }

  turns(conversationId: number, before: number, limit: number): { turns: Turn[]; earlier: number } {
    const where = 'conversation_id = ? AND turns.id < ?';
    const rows = this.rows(
      `${where} ORDER BY turns.id DESC LIMIT ?`,
      conversationId,
      before,
      limit,
    ).reverse();
    const earlier = this.db.number(
      `SELECT count(*) FROM turns WHERE ${where}`,
      conversationId,
      rows[0]?.id ?? 0,
    );
    const turns = this.db.damage.sound(rows, (row) => this.read(row));
    return { turns, earlier };
  }

  /** The turns before this one that belong to the task which it continues. */
  earlierTurnsOfTask({ id, conversationId, message }: Turn): Turn[] {
    if (!message.taskId) return [];
    const where = 'conversation_id = ? AND task_id = ? AND turns.id < ? ORDER BY turns.id';
    return this.select(where, conversationId, message.taskId, id);
  }

  /** From the latest turn that the agent answered. A send that failed moves nothing. */
  position(conversationId: number): Position {
    const latest = <Row>(columns: string, known: string) =>
      this.db.get<Row>(
        `SELECT ${columns} FROM turns WHERE conversation_id = ? AND ${known} IS NOT NULL ORDER BY id DESC LIMIT 1`,
        conversationId,
      );
    const task = latest<{ task_id: string | null; state: TaskState }>('task_id, state', 'state');
    const context = latest<{ context_id: string }>('context_id', 'context_id');
    return { taskId: task?.task_id ?? undefined, state: task?.state, contextId: context?.context_id };
  }

  /** Turns that were running in a process that has gone. */
  abandonedTurns(): Turn[] {
    const rows = this.db
      .all<{ id: number; owner: string }>('SELECT id, owner FROM turns WHERE owner IS NOT NULL')
      .filter(({ owner }) => hasGone(owner));
    return this.db.damage.sound(rows, ({ id }) => this.turn(id));
  }

  private select(where: string, ...values: (string | number)[]): Turn[] {
    return this.rows(where, ...values).map((row) => this.read(row));
  }

  private rows(where: string, ...values: (string | number)[]): TurnRow[] {
    const from = 'turns JOIN conversations ON conversations.id = conversation_id';
    return this.db.all<TurnRow>(`SELECT turns.*, agent_id, title FROM ${from} WHERE ${where}`, ...values);
  }

  private read(row: TurnRow): Turn {
    return this.unsaved.get(row.id) ?? toTurn(row);
  }
}
