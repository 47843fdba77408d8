import type { Page } from '#shared/api/contract';
import type { VersionSummary } from '#shared/api/qa';
import type { Impact } from '#shared/card/diff/change';
import type { Verification } from '#shared/card/signature';
import type { Waiver } from '#shared/review';
import { type Database, fromJson, toJson } from './database';
import { findingsShape } from './stored-json';

/** What the fleet shows of an agent's card, kept so that no card is read to sort or filter. */
export interface Standing {
  protocol?: string;
  errors: number;
  warnings: number;
  drift?: Impact;
}

interface WaiverRow extends Pick<Waiver, 'id' | 'rule' | 'reason'> {
  pointer: string | null;
  message: string | null;
}

/** What people have decided about an agent's cards: approval, waivers and the trusted key. */
export class ReviewStore {
  constructor(private readonly db: Database) {}

  /** Latest first. */
  versions(agentId: string, offset: number, limit: number): Page<VersionSummary> {
    const items = this.db.all<VersionSummary>(
      `SELECT id AS cardId, row_number() OVER (ORDER BY id) AS number, first_seen_at AS firstSeenAt,
         length(bytes) AS size
       FROM cards WHERE agent_id = ? ORDER BY id DESC LIMIT ? OFFSET ?`,
      agentId,
      limit,
      offset,
    );
    return { items, total: this.db.number('SELECT count(*) FROM cards WHERE agent_id = ?', agentId) };
  }

  versionNumber(cardId: number): number {
    return this.db.number(
      'SELECT count(*) FROM cards WHERE id <= ?1 AND agent_id = (SELECT agent_id FROM cards WHERE id = ?1)',
      cardId,
    );
  }

  /** False when the card is not one of this agent's. */
  approve(agentId: string, cardId: number | undefined): boolean {
    const sql = `UPDATE agents SET approved_card_id = ?2
      WHERE id = ?1 AND (?2 IS NULL OR EXISTS (SELECT 1 FROM cards WHERE id = ?2 AND agent_id = ?1))`;
    return this.db.run(sql, agentId, cardId).changes > 0;
  }

  setStanding(agentId: string, { protocol, errors, warnings, drift }: Standing): void {
    const sql = 'UPDATE agents SET protocol = ?, errors = ?, warnings = ?, drift = ? WHERE id = ?';
    this.db.run(sql, protocol, errors, warnings, drift, agentId);
  }

  waivers(agentId: string): Waiver[] {
    const sql = 'SELECT id, rule, pointer, message, reason FROM waivers WHERE agent_id = ? ORDER BY id';
    return this.db
      .all<WaiverRow>(sql, agentId)
      .map((row) => ({ ...row, pointer: row.pointer ?? undefined, message: row.message ?? undefined }));
  }

  addWaiver(agentId: string, { rule, pointer, message, reason }: Omit<Waiver, 'id'>, at: number): void {
    const sql =
      'INSERT INTO waivers (agent_id, rule, pointer, message, reason, waived_at) VALUES (?, ?, ?, ?, ?, ?)';
    this.db.run(sql, agentId, rule, pointer, message, reason, at);
  }

  removeWaiver(agentId: string, waiverId: number): void {
    this.db.run('DELETE FROM waivers WHERE agent_id = ? AND id = ?', agentId, waiverId);
  }

  trustedKey(agentId: string): string | undefined {
    return this.db.get<{ key: string }>('SELECT key FROM trusted_keys WHERE agent_id = ?', agentId)?.key;
  }

  setTrustedKey(agentId: string, key: string | undefined): void {
    if (key) this.db.run('INSERT OR REPLACE INTO trusted_keys (agent_id, key) VALUES (?, ?)', agentId, key);
    else this.db.run('DELETE FROM trusted_keys WHERE agent_id = ?', agentId);
  }

  verification(cardId: number | undefined): Verification | undefined {
    const row = this.db.get<{ result: string }>('SELECT result FROM verifications WHERE card_id = ?', cardId);
    return fromJson(row?.result ?? null, { findings: findingsShape });
  }

  setVerification(cardId: number, result: Verification): void {
    this.db.run(
      'INSERT OR REPLACE INTO verifications (card_id, result) VALUES (?, ?)',
      cardId,
      toJson(result),
    );
  }
}
