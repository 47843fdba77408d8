import { A2AClient } from '#main/a2a/client';
import { Agents } from '#main/agents/agents';
import { Demo } from '#main/agents/demo';
import { Intake } from '#main/agents/intake';
import { Targets } from '#main/agents/targets';
import { AgentSecrets } from '#main/auth/agent-secrets';
import type { Keychain } from '#main/auth/keychain';
import { Vault } from '#main/auth/vault';
import { Chat } from '#main/chat/chat';
import type { Context } from '#main/context';
import { Net } from '#main/net/net';
import type { Recorder } from '#main/net/request';
import { Frames } from '#main/traffic/frames';
import type { Workspace } from '#main/workspace/workspace';
import type { AppEvent, Topic } from '#shared/api/index';

export interface ServiceParts {
  workspace: Workspace;
  keychain: Keychain;
  emit(event: AppEvent): void;
  now?(): number;
  /** False for a command that stores nothing, whose memory should not grow with the stream. */
  recordsTraffic?: boolean;
}

export type Services = ReturnType<typeof createServices>;

function discardingRecorder(now: () => number): Recorder {
  const ignore = () => {};
  return { begin: () => ({ startedAt: now(), respond: ignore, append: ignore, end: ignore }) };
}

/** Builds the services of one workspace. The desktop app, the web host and the CLI all start here. */
export function createServices({
  workspace,
  keychain,
  emit,
  now = Date.now,
  recordsTraffic = true,
}: ServiceParts) {
  const changed = (...topics: Topic[]) => {
    for (const topic of topics) emit({ type: 'changed', topic });
  };
  const net = new Net(
    recordsTraffic ? workspace.traffic.recorder(now, () => changed('traffic')) : discardingRecorder(now),
  );
  const secrets = new AgentSecrets(new Vault(keychain), workspace.agents);
  const context: Context = { workspace, net, secrets, now, emit, changed };

  const client = new A2AClient(net);
  const agents = new Agents(context);
  const intake = new Intake(context, agents);
  const demo = new Demo(agents, intake);
  const targets = new Targets(context, agents, demo);
  const chat = new Chat(context, client, agents, targets);
  const frames = new Frames(workspace.traffic);

  async function close(): Promise<void> {
    await chat.interrupt();
    await demo.close();
    net.close();
    workspace.close();
  }

  return { context, client, agents, intake, demo, targets, chat, frames, close };
}
