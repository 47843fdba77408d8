import type { Diagnosis } from '#shared/diagnosis';
import type { Remedy } from '#shared/problem';
import { call } from '../api/client';
import { discover, previewTyped, typedAddress, useDiscovery } from '../discovery/store';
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
    async apply({ endpoint }) {
      const { settings } = await call('agents.get', { agentId });
      await call('agents.configure', {
        agentId,
        settings: { ...settings, choice: { endpoint, manual: true } },
      });
    },
  };
}

export function discoverAt(url: string) {
  closeDialog();
  useDiscovery.setState({ url });
  return discover();
}

/** The address in the preview of a new agent. */
export function addressSubject(url: string): Subject {
  return {
    examine: (jobId) => call('doctor.ofAddress', { ...typedAddress(url), jobId }),
    async apply({ endpoint }) {
      previewTyped(endpoint.url, await call('discovery.fromEndpoint', { endpoint }));
      closeDialog();
    },
    retry: () => discoverAt(url),
  };
}
