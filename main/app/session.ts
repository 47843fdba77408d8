import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Keychain, memoryKeychain } from '#main/auth/keychain';
import { Vault } from '#main/auth/vault';
import { createServices, type Services } from '#main/services';
import { Workspace, workspaceExtension } from '#main/workspace/workspace';
import { toProblem } from '#shared/problem';
import { EventQueue } from './event-queue';
import { Jobs } from './jobs';
import { NetworkSettings } from './network-settings';
import { watchOtherWriters } from './other-writers';
import type { PreferenceStore } from './preferences';

export interface HostParts {
  host: 'desktop' | 'web';
  dataDir: string;
  preferences: PreferenceStore;
  /** Opened in place of the one that was used last, and created if it does not exist. */
  workspacePath?: string;
  keychain?: Keychain;
  now?(): number;
  pickPath?(purpose: 'create' | 'open' | 'saveCopy'): Promise<string | null>;
  openLink(url: string): Promise<void>;
  /** Answers as Electron's `session.resolveProxy` does. */
  systemProxy?(url: string): Promise<string>;
}

const keptRecent = 10;

/** A path as it is typed or pasted: with spaces or quotes around it, or from `~`. */
export function readPath(typed: string): string {
  const path = typed.trim().replace(/^"(.*)"$/, '$1');
  return resolve(path.replace(/^~(?=$|[/\\])/, homedir));
}

export function withExtension(path: string): string {
  return path.toLowerCase().endsWith(workspaceExtension) ? path : path + workspaceExtension;
}

/** The workspace that a window has open, with its services. */
export class Session {
  readonly events = new EventQueue();
  readonly jobs = new Jobs(this.events.emit);
  /** Why the workspace that is open is not the one that was used last. */
  notice: string | undefined;
  readonly network: NetworkSettings;
  services: Services;
  /** Calls wait for this, so that none meets a workspace which is half open. */
  ready: Promise<void> = Promise.resolve();
  private stopWatching = () => {};

  constructor(
    readonly parts: HostParts,
    readonly keychain: Keychain,
  ) {
    const { workspacePath, preferences, systemProxy } = parts;
    this.network = new NetworkSettings(preferences, new Vault(keychain), systemProxy);
    this.services = this.start(workspacePath ? Workspace.openOrCreate(workspacePath) : this.reopen());
    this.ready = this.recover();
  }

  /** The new one is open before the old one closes, so a refused file changes nothing. */
  async switchTo(workspace: Workspace): Promise<void> {
    const switched = this.ready.then(async () => {
      await this.stop();
      this.notice = undefined;
      this.services = this.start(workspace);
      await this.recover();
      this.services.context.changed('workspace', 'app');
    });
    this.ready = switched.catch(() => {});
    await switched;
  }

  async close(): Promise<void> {
    await this.ready;
    await this.stop();
  }

  private start(workspace: Workspace): Services {
    const { preferences, now } = this.parts;
    const others = preferences.get('recent').filter((path) => path !== workspace.path);
    if (!workspace.exportPath) preferences.set('recent', [workspace.path, ...others].slice(0, keptRecent));
    workspace.db.damage.onFound = () => this.events.emit({ type: 'changed', topic: 'app' });
    const services = createServices({
      workspace,
      keychain: workspace.exportPath ? memoryKeychain('An export keeps no secrets.') : this.keychain,
      network: this.network,
      now,
      emit: this.events.emit,
    });
    this.stopWatching = watchOtherWriters(services.context);
    return services;
  }

  private async stop(): Promise<void> {
    this.stopWatching();
    await this.jobs.cancelAll();
    await this.services.close();
    this.events.clear();
  }

  private async loadExport(path: string): Promise<void> {
    try {
      const { notes } = await (await import('#main/portable/import')).importFile(this.services, path);
      const unsaved =
        'This is an export: what you do here is gone when it closes, unless you export or save a copy.';
      this.notice = [unsaved, ...notes].join('\n');
    } catch (error) {
      this.notice = toProblem(error).message;
    }
  }

  private async recover(): Promise<void> {
    const { exportPath } = this.services.context.workspace;
    if (exportPath) return this.loadExport(exportPath);
    try {
      await this.services.chat.recover();
    } catch (error) {
      this.notice = `Interrupted messages could not be recovered. ${toProblem(error).message}`;
    }
  }

  /** The one that was used last, or else a default one. A file that is refused stays as it is. */
  private reopen(): Workspace {
    const [last] = this.parts.preferences.get('recent');
    const defaults = ['Default', `Default ${Date.now()}`].map((name) =>
      withExtension(join(this.parts.dataDir, name)),
    );
    let failure: unknown;
    for (const path of new Set([...(last ? [last] : []), ...defaults])) {
      try {
        return defaults.includes(path) ? Workspace.openOrCreate(path) : Workspace.open(path);
      } catch (error) {
        failure = error;
        this.notice ??= toProblem(error).message;
      }
    }
    throw failure;
  }
}
