import type { AgentSecrets } from '#main/auth/agent-secrets';
import type { Net } from '#main/net/net';
import type { Workspace } from '#main/workspace/workspace';
import type { AppEvent, Topic } from '#shared/api/index';

/** What every service works with. */
export interface Context {
  workspace: Workspace;
  net: Net;
  secrets: AgentSecrets;
  /** Milliseconds since the epoch. */
  now(): number;
  emit(event: AppEvent): void;
  changed(...topics: Topic[]): void;
}
