import { setMaxListeners } from 'node:events';
import type { Services } from '#main/services';
import { RegistryStore } from '#main/workspace/registry-store';
import type { Connection, ConnectionDraft, ConnectionSettings, ConnectionTest } from '#shared/api/registries';
import { fail } from '#shared/problem';
import { NacosClient } from './client';
import { testConnection } from './connection-test';
import { type LinkMemory, type Login, NacosLink } from './link';
import { originsOf, readSettings } from './settings';

/** The saved Nacos connections, and their logins. */
export class Connections {
  readonly store: RegistryStore;
  private readonly memories = new Map<string, LinkMemory>();
  private readonly closing = new AbortController();

  constructor(private readonly services: Services) {
    this.store = new RegistryStore(services.context.workspace.db);
  }

  /** Saves nothing, and takes nothing on trust from an earlier contact. */
  async test(draft: ConnectionDraft, signal?: AbortSignal): Promise<ConnectionTest> {
    const settings = readSettings(draft);
    const login = await this.loginOf(settings, draft);
    const link = new NacosLink(this.services.context, settings, login, this.until(signal));
    return testConnection(new NacosClient(link, settings.namespace));
  }

  async save(draft: ConnectionDraft): Promise<Connection> {
    const { vault, changed } = this.services.context;
    const settings = readSettings(draft);
    const login = await this.loginOf(settings, draft);
    const before = draft.id ? this.store.connection(draft.id) : undefined;
    const id = before?.id ?? crypto.randomUUID();

    const origins = login ? originsOf(settings) : [];
    for (const origin of origins)
      await vault.put(id, { slot: `login ${origin}`, origin, values: { ...login } });
    for (const stale of before?.username ? await vault.all(id) : []) {
      if (!origins.includes(stale.origin)) await vault.put(id, { ...stale, values: {} });
    }
    this.store.saveConnection(id, settings);
    this.memories.delete(id);
    changed('registries');
    return this.store.connection(id);
  }

  setEnabled(id: string, enabled: boolean): void {
    this.store.setEnabled(id, enabled);
    this.services.context.changed('registries');
  }

  /** The login goes first: if the keychain refuses, the connection is still there to try again with. */
  async remove(id: string): Promise<void> {
    const { vault, changed } = this.services.context;
    if (this.store.connection(id).username) await vault.remove(id);
    this.store.removeConnection(id);
    this.memories.delete(id);
    changed('registries', 'scan');
  }

  /** A client for one piece of work. Those of one connection share a token. */
  async open(
    id: string,
    namespace?: string,
    signal?: AbortSignal,
    context = this.services.context,
  ): Promise<NacosClient> {
    const connection = this.store.connection(id);
    if (!connection.enabled)
      fail('invalid-input', `The connection ${connection.name} is off.`, 'Switch it on under Registries.');
    const login = await this.loginOf(connection, { id });
    const memory = this.memories.get(id) ?? {};
    this.memories.set(id, memory);
    const link = new NacosLink(context, connection, login, this.until(signal), memory);
    return new NacosClient(link, namespace ?? connection.namespace);
  }

  close(): void {
    this.closing.abort();
  }

  private until(signal: AbortSignal | undefined): AbortSignal {
    const either = AbortSignal.any(signal ? [signal, this.closing.signal] : [this.closing.signal]);
    // Each request of a scan listens to it.
    setMaxListeners(0, either);
    return either;
  }

  /** A saved password serves only the user and the origins that it was typed for. */
  private async loginOf(
    settings: ConnectionSettings,
    { id, password }: Pick<ConnectionDraft, 'id' | 'password'>,
  ): Promise<Login | undefined> {
    const { username } = settings;
    if (!username && password) fail('invalid-input', 'A password needs a user name.');
    if (!username) return undefined;
    if (password) return { username, password };

    const saved = (id ? await this.services.context.vault.all(id) : []).filter(
      ({ values }) => values.username === username,
    );
    const stranger = originsOf(settings).find((origin) => !saved.some((secret) => secret.origin === origin));
    const kept = saved[0]?.values.password;
    if (stranger || !kept) {
      fail(
        'missing-credentials',
        `No password of ${username} is saved for ${stranger}.`,
        "Type it in the connection's settings.",
      );
    }
    return { username, password: kept };
  }
}
