import type { Part } from '#shared/a2a/model';
import type { SearchHit } from '#shared/api/app';
import type { Turn } from '#shared/api/chat';
import { literalPattern, snippetOf } from '#shared/format';
import type { ChatStore } from './chat-store';
import type { Database } from './database';

const hitsPerKind = 20;
/** In characters. */
const indexedPerSearch = 200_000;

const turnColumns = 'title, agent_id AS agentId, conversation_id AS conversationId, turns.id AS turnId';
const turnsWithTitles = 'turns JOIN conversations ON conversations.id = conversation_id';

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
      'REPLACE INTO card_search (rowid, text) VALUES ((SELECT key FROM agents WHERE id = ?), ?)',
      agentId,
      text,
    );
  }

  search(query: string): SearchHit[] {
    const find = (kind: SearchHit['kind'], table: string, columns: string, joins: string): SearchHit[] => {
      const [where, value] = matching(table, query);
      const sql = `SELECT text, ${columns} FROM ${table} ${joins} AND ${where} ORDER BY ${table}.rowid DESC LIMIT ?`;
      const rows = this.db.all<{ text: string; title: string }>(sql, value, hitsPerKind);
      return rows.map(({ text, ...hit }) => ({ kind, ...hit, snippet: snippetOf(text, query) }));
    };
    const cardJoins = 'CROSS JOIN agents WHERE key = card_search.rowid';
    const turnJoins = `CROSS JOIN ${turnsWithTitles} WHERE turns.id = turn_search.rowid AND indexed = 1`;
    const chats = [...find('chat', 'turn_search', turnColumns, turnJoins), ...this.searchNewTurns(query)];
    return [
      ...find('card', 'card_search', 'name AS title, id AS agentId', cardJoins),
      ...chats.sort((a, b) => (b.turnId ?? 0) - (a.turnId ?? 0)).slice(0, hitsPerKind),
    ];
  }

  /**
   * Indexing an answer takes longer than streaming it, and far longer than reading it through. So a search
   * reads the turns that the index lacks, and adds to it only as many as nobody has to wait for.
   */
  private searchNewTurns(query: string): SearchHit[] {
    const waiting = this.db.all<{ title: string; turnId: number }>(
      `SELECT ${turnColumns} FROM ${turnsWithTitles} WHERE indexed = 0 AND owner IS NULL ORDER BY turns.id DESC`,
    );
    const pattern = literalPattern(query);
    const hits: SearchHit[] = [];
    const toIndex = new Map<number, string>();
    let room = indexedPerSearch;
    for (const place of waiting) {
      const [text] = this.db.damage.sound([place.turnId], (id) => searchableText(this.chat.turn(id)));
      if (text === undefined) continue;
      if (text.length <= room) {
        toIndex.set(place.turnId, text);
        room -= text.length;
      }
      if (pattern.test(text)) hits.push({ kind: 'chat', ...place, snippet: snippetOf(text, query) });
      if (hits.length === hitsPerKind) break;
    }
    if (toIndex.size > 0) this.db.derive(() => this.db.transaction(() => this.indexTurns(toIndex)));
    return hits;
  }

  private indexTurns(texts: Map<number, string>): void {
    for (const [id, text] of texts) {
      this.db.run('REPLACE INTO turn_search (rowid, text) VALUES (?, ?)', id, text);
      this.db.run('UPDATE turns SET indexed = 1 WHERE id = ?', id);
    }
  }
}
