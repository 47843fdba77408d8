import type { AgentSecrets } from '#main/auth/agent-secrets';
import type { Credentials } from '#main/auth/credentials';
import type { Vault } from '#main/auth/vault';
import type { NacosAgents } from '#main/discovery/nacos/nacos-agents';
import type { Net } from '#main/net/net';
import type { Workspace } from '#main/workspace/workspace';
import type { AppEvent, Topic } from '#shared/api/index';

/** What every service works with. */
export interface Context {
  workspace: Workspace;
  net: Net;
  vault: Vault;
  secrets: AgentSecrets;
  credentials: Credentials;
  /** Milliseconds since the epoch. */
  now(): number;
  emit(event: AppEvent): void;
  changed(...topics: Topic[]): void;
  /** Loaded when an agent that came from Nacos is first called or refreshed. */
  nacos(): Promise<NacosAgents>;
}
