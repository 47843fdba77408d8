import { type Database, fromJson, toJson } from './database';

export interface AuthChoice {
  requirement?: string[];
  forCard: boolean;
}

export class AuthStore {
  constructor(private readonly db: Database) {}

  get(agentId: string): AuthChoice {
    const row = this.db.get<{ requirement: string | null; for_card: number }>(
      'SELECT requirement, for_card FROM auth_choices WHERE agent_id = ?',
      agentId,
    );
    return { requirement: fromJson(row?.requirement ?? null, ['']), forCard: row?.for_card === 1 };
  }

  set(agentId: string, changes: Partial<AuthChoice>): void {
    const { requirement, forCard } = { ...this.get(agentId), ...changes };
    this.db.run('REPLACE INTO auth_choices VALUES (?, ?, ?)', agentId, toJson(requirement), Number(forCard));
  }

  agentsWithSecrets(): string[] {
    const rows = this.db.all<{ id: string }>(
      "SELECT id FROM agents WHERE secret_slots != '[]' ORDER BY sort_name",
    );
    return rows.map(({ id }) => id);
  }
}
