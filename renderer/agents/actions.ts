import { create } from 'zustand';
import type { Agent, AgentSettings } from '#shared/api/agents';
import { call, newId } from '../api/client';
import { forgetAgent } from '../chat/store';
import { showAgent } from '../shell/navigation';
import { confirm, prompt } from '../ui/dialog';
import { toast } from '../ui/toast';

/** The job of each agent whose card is being refreshed. */
export const useRefreshJobs = create<Record<string, string | undefined>>(() => ({}));

export function canRefresh({ source }: Agent): boolean {
  return source.kind === 'url' || source.kind === 'demo' || source.kind === 'nacos';
}

export async function addDemo() {
  const agent = await call('agents.addDemo', {});
  showAgent(agent.id, 'card');
}

let lastConfigured: Promise<unknown> = Promise.resolve();

/** One change at a time, each on top of what is saved: the `Agent` on screen may not have the last one yet. */
export function configure({ id: agentId }: Pick<Agent, 'id'>, change: AgentSettings): Promise<unknown> {
  const configured = lastConfigured.then(async () => {
    const { settings } = await call('agents.get', { agentId });
    return call('agents.configure', { agentId, settings: { ...settings, ...change } });
  });
  lastConfigured = configured.catch(() => {});
  return configured;
}

export async function refresh(agentId: string) {
  if (useRefreshJobs.getState()[agentId]) return;
  const jobId = newId();
  useRefreshJobs.setState({ [agentId]: jobId });
  try {
    const { changed } = await call('agents.refresh', { agentId, jobId });
    toast({ message: changed ? 'The card has changed.' : 'The card is unchanged.' });
  } finally {
    useRefreshJobs.setState({ [agentId]: undefined });
  }
}

export async function askToRename(agentId: string) {
  const agent = await call('agents.get', { agentId });
  prompt({
    title: 'Rename agent',
    description: 'Leave it blank to use the name on the card.',
    label: 'Name',
    initial: agent.name,
    placeholder: agent.card.name,
    action: 'Rename',
    onSubmit: (name) => call('agents.rename', { agentId, name }),
  });
}

export async function askToRemove(agentId: string) {
  const { name } = await call('agents.get', { agentId });
  confirm({
    title: 'Remove this agent?',
    description: `“${name}” is deleted from the workspace with its cards, chats, traffic and secrets. This cannot be undone.`,
    action: 'Remove',
    danger: true,
    async onSubmit() {
      await call('agents.remove', { agentId });
      forgetAgent(agentId);
      showAgent(undefined);
    },
  });
}
