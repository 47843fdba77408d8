import type { Part } from '#shared/a2a/model';
import type { SearchHit } from '#shared/api/app';
import type { Turn } from '#shared/api/chat';
import { snippetOf } from '#shared/format';
import type { ChatStore } from './chat-store';
import type { Database } from './database';

const hitsPerKind = 20;

function wordsOf(part: Part): string {
  if (part.kind === 'text') return part.text;
  return `\n${part.kind === 'file' ? (part.name ?? part.url ?? '') : JSON.stringify(part.data)}\n`;
}

/** Chunks are joined here, so a word is found though the stream split it. */
function searchableText({ message, reply, problem }: Turn): string {
  const groups = [message, ...reply.outputs, ...reply.progress, ...(reply.closing ? [reply.closing] : [])];
  const texts = groups.map(({ parts }) => parts.map(wordsOf).join(''));
  return [...texts, problem?.message, reply.taskId, reply.contextId].join('\n');
}

/** The index is made of trigrams. A shorter query, such as a Chinese word, is looked for the slow way. */
function matching(table: string, query: string): [where: string, value: string] {
  if ([...query].length < 3) return [`instr(lower(${table}.text), lower(?))`, query];
  return [`${table} MATCH ?`, `"${query.replaceAll('"', '""')}"`];
}

/** Full-text search of cards and chats. */
export class SearchIndex {
  constructor(
    private readonly db: Database,
    private readonly chat: ChatStore,
  ) {}

  indexCard(agentId: string, text: string): void {
    this.db.run(
      'REPLACE INTO card_search (rowid, text) SELECT key, ? FROM agents WHERE id = ?',
      text,
      agentId,
    );
  }

  search(query: string): SearchHit[] {
    this.db.derive(() => this.indexNewTurns());
    const find = (kind: SearchHit['kind'], table: string, columns: string, joins: string): SearchHit[] => {
      const [where, value] = matching(table, query);
      const sql = `SELECT text, ${columns} FROM ${table} ${joins} WHERE ${where} ORDER BY ${table}.rowid DESC LIMIT ?`;
      const rows = this.db.all<{ text: string; title: string }>(sql, value, hitsPerKind);
      return rows.map(({ text, ...hit }) => ({ kind, ...hit, snippet: snippetOf(text, query) }));
    };
    return [
      ...find(
        'card',
        'card_search',
        'name AS title, id AS agentId',
        'JOIN agents ON key = card_search.rowid',
      ),
      ...find(
        'chat',
        'turn_search',
        'title, agent_id AS agentId, conversation_id AS conversationId, turns.id AS turnId',
        'JOIN turns ON turns.id = turn_search.rowid JOIN conversations ON conversations.id = conversation_id',
      ),
    ];
  }

  /** Indexing a long answer takes longer than streaming it, so it waits until someone searches. */
  private indexNewTurns(): void {
    const waiting = this.db.all<{ id: number }>('SELECT id FROM turns WHERE indexed = 0 AND owner IS NULL');
    if (waiting.length === 0) return;
    this.db.transaction(() => {
      for (const { id } of waiting) {
        this.db.run(
          'REPLACE INTO turn_search (rowid, text) VALUES (?, ?)',
          id,
          searchableText(this.chat.turn(id)),
        );
        this.db.run('UPDATE turns SET indexed = 1 WHERE id = ?', id);
      }
    });
  }
}
