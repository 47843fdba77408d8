import { A2AClient } from '#main/a2a/client';
import { Agents } from '#main/agents/agents';
import { Demo } from '#main/agents/demo';
import { Intake } from '#main/agents/intake';
import { Targets } from '#main/agents/targets';
import { AgentSecrets } from '#main/auth/agent-secrets';
import { Credentials } from '#main/auth/credentials';
import type { Keychain } from '#main/auth/keychain';
import { Vault } from '#main/auth/vault';
import { Chat } from '#main/chat/chat';
import type { Context } from '#main/context';
import { Net } from '#main/net/net';
import type { Network } from '#main/net/network';
import { discardingRecorder, type Recorder } from '#main/net/request';
import type { Workspace } from '#main/workspace/workspace';
import type { AppEvent, Topic } from '#shared/api/index';

export interface ServiceParts {
  workspace: Workspace;
  keychain: Keychain;
  network?: Network;
  emit(event: AppEvent): void;
  now?(): number;
  /** False for a command that stores nothing, whose memory should not grow with the stream. */
  recordsTraffic?: boolean;
}

/** A feature that stands on the core, such as the fleet or the doctor. */
type Feature<Instance> = new (services: Services) => Instance;

interface Closable {
  close?(): void | Promise<void>;
}

export interface Services {
  context: Context;
  client: A2AClient;
  agents: Agents;
  intake: Intake;
  demo: Demo;
  targets: Targets;
  chat: Chat;
  /** The workspace's one instance of a feature. A command that never asks for it never loads it. */
  use<Instance extends object>(feature: Feature<Instance>): Instance;
  /** The same, but `client` and `context.net` record otherwise, on connections of their own. Close that net after. */
  recordingTo(recorder: Recorder): Services;
  /** Closes each feature that has a `close`, latest first, and then the core. */
  close(): Promise<void>;
}

/** Builds the services of one workspace. The desktop app, the web host and the CLI all start here. */
export function createServices({
  workspace,
  keychain,
  network,
  emit,
  now = Date.now,
  recordsTraffic = true,
}: ServiceParts): Services {
  const changed = (...topics: Topic[]) => {
    for (const topic of topics) emit({ type: 'changed', topic });
  };
  const netWith = (recorder: Recorder) =>
    new Net(recordsTraffic ? recorder : discardingRecorder(now), network);
  const net = netWith(workspace.traffic.recorder(now, () => changed('traffic')));
  const vault = new Vault(keychain);
  const secrets = new AgentSecrets(vault, workspace.agents);
  const nacos = async () => services.use((await import('#main/discovery/nacos/nacos-agents')).NacosAgents);
  const core = { workspace, net, vault, secrets, now, emit, changed, nacos };
  const context: Context = { ...core, credentials: new Credentials(core) };

  const client = new A2AClient(net);
  const agents = new Agents(context);
  const intake = new Intake(context, agents);
  const demo = new Demo(agents, intake);
  const targets = new Targets(context, agents, demo);
  const chat = new Chat(context, client, agents, targets);
  const features = new Map<Feature<Closable>, Closable>();

  const services: Services = {
    context,
    client,
    agents,
    intake,
    demo,
    targets,
    chat,
    use<Instance extends object>(feature: Feature<Instance>) {
      if (!features.has(feature)) features.set(feature, new feature(services));
      return features.get(feature) as Instance;
    },
    recordingTo(recorder) {
      const net = netWith(recorder);
      return { ...services, context: { ...context, net }, client: new A2AClient(net) };
    },
    async close() {
      for (const feature of [...features.values()].reverse()) await feature.close?.();
      await chat.interrupt();
      await demo.close();
      net.close();
      workspace.close();
    },
  };
  return services;
}
