import { basename, dirname, join, resolve } from 'node:path';
import type { WorkspaceInfo } from '#shared/api/app';
import { fail } from '#shared/problem';
import { AgentStore } from './agent-store';
import { ChatStore } from './chat-store';
import type { Database } from './database';
import {
  copyWorkspaceFile,
  createWorkspaceFile,
  ensureWorkspaceFile,
  isExportFile,
  openScratchDatabase,
  openWorkspaceFile,
} from './file';
import { SearchIndex } from './search-index';
import { TrafficStore } from './traffic-store';

export const workspaceExtension = '.loupe';

/** One SQLite file with all that the user has done. Everything saves as it happens. */
export class Workspace {
  readonly agents: AgentStore;
  readonly chat: ChatStore;
  readonly traffic: TrafficStore;
  readonly index: SearchIndex;

  private constructor(
    readonly db: Database,
    /** The export that this stands in for. It is in memory, and whoever opens it fills it from there. */
    readonly exportPath?: string,
  ) {
    this.agents = new AgentStore(db);
    this.chat = new ChatStore(db);
    this.traffic = new TrafficStore(db);
    this.index = new SearchIndex(db, this.chat);
  }

  static open(path: string): Workspace {
    return new Workspace(openWorkspaceFile(resolve(path)));
  }

  static create(path: string): Workspace {
    createWorkspaceFile(resolve(path));
    return Workspace.open(path);
  }

  static openOrCreate(path: string): Workspace {
    if (isExportFile(path)) return new Workspace(openScratchDatabase(), resolve(path));
    ensureWorkspaceFile(resolve(path));
    return Workspace.open(path);
  }

  /** In memory, for a command that stores nothing. */
  static scratch(): Workspace {
    return new Workspace(openScratchDatabase());
  }

  get path(): string {
    return this.exportPath ?? this.db.path;
  }

  info(): WorkspaceInfo {
    return {
      path: this.path,
      name: basename(this.path, workspaceExtension),
      bytes: this.db.number('SELECT page_count * page_size FROM pragma_page_count, pragma_page_size'),
    };
  }

  saveCopy(path: string): void {
    copyWorkspaceFile(this.db, path);
  }

  /** Deletes the damaged records that were met. A copy beside the file keeps them, for repair by hand. */
  removeDamaged(now: number): { records: number; copy: string } {
    if (!this.db.damage.isRemovable) fail('not-found', 'There is no damaged record that can be removed.');
    const time = new Date(now).toISOString().slice(0, 19).replace(/\D/g, '');
    const copy = join(dirname(this.path), `${this.info().name}-damaged-${time}${workspaceExtension}`);
    this.saveCopy(copy);
    return { records: this.db.damage.remove(), copy };
  }

  /** Deletes the traffic from before this time, and gives the space back. */
  prune(before: number): number {
    const count = this.traffic.prune(before);
    this.db.exec('PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)');
    return count;
  }

  close(): void {
    this.db.close();
  }
}
