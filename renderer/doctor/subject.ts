import type { AgentSettings } from '#shared/api/agents';
import type { Diagnosis } from '#shared/diagnosis';
import type { Remedy } from '#shared/problem';
import { configure } from '../agents/actions';
import { call } from '../api/client';
import { discoverWith, previewTyped, typedAddress, useDiscovery } from '../discovery/store';
import { closeDialog } from '../ui/dialog';

/** What the doctor looks at, and how a fix is applied to it. */
export interface Subject {
  agentId?: string;
  examine(jobId: string): Promise<Diagnosis>;
  apply(remedy: Remedy): Promise<unknown>;
  /** Repeats what had failed, once it should work. */
  retry?(): unknown;
}

/** With no `afterCall`, it was the card that could not be fetched. */
export function agentSubject(agentId: string, afterCall: boolean): Subject {
  return {
    agentId,
    examine: (jobId) => call('doctor.ofAgent', { agentId, afterCall, jobId }),
    apply: ({ endpoint }) => configure({ id: agentId }, { choice: { endpoint, manual: true } }),
  };
}

export function discoverAt(url: string, choice?: AgentSettings['choice']) {
  closeDialog();
  useDiscovery.setState({ url });
  return discoverWith(choice);
}

/** The address in the preview of a new agent. */
export function addressSubject(url: string): Subject {
  let hasCard = false;
  let choice: AgentSettings['choice'];
  return {
    async examine(jobId) {
      const diagnosis = await call('doctor.ofAddress', { ...typedAddress(url), choice, jobId });
      hasCard = diagnosis.steps.some(({ name, outcome }) => name === 'card' && outcome === 'pass');
      return diagnosis;
    },
    async apply({ endpoint }) {
      choice = { endpoint, manual: true };
      if (hasCard) return;
      previewTyped(endpoint.url, await call('discovery.fromEndpoint', { endpoint }));
      closeDialog();
    },
    retry: () => discoverAt(url, choice),
  };
}
