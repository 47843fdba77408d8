import { create } from 'zustand';
import type { ScanRequest } from '#shared/api/registries';
import { plural } from '#shared/format';
import { type Problem, toProblem } from '#shared/problem';
import { call, newId, onEvent } from '../api/client';
import { goToPage, onWorkspaceChange } from '../shell/navigation';
import { toast } from '../ui/toast';

interface Activity {
  /** A scan goes on while the user is elsewhere. */
  scan?: { jobId: string; done: number; total?: number };
  scanProblem?: Problem;
  /** Never saved, so that opening a workspace makes no request. */
  watching?: boolean;
}

export const useRegistries = create<{ shownId?: string; activity: Record<string, Activity> }>(() => ({
  activity: {},
}));

onWorkspaceChange(() => useRegistries.setState({ activity: {} }, true));

export function showConnection(shownId: string | undefined) {
  useRegistries.setState({ shownId });
}

export function update(registryId: string, change: Activity) {
  useRegistries.setState(({ activity }) => ({
    activity: { ...activity, [registryId]: { ...activity[registryId], ...change } },
  }));
}

export function useActivity(registryId: string): Activity {
  return useRegistries(({ activity }) => activity[registryId]) ?? {};
}

export async function scan(request: ScanRequest) {
  const { registryId } = request;
  const jobId = newId();
  update(registryId, { scan: { jobId, done: 0 }, scanProblem: undefined });
  const stop = onEvent('job', (progress) => {
    if (progress.jobId === jobId) update(registryId, { scan: progress });
  });
  try {
    await call('registries.scan', { ...request, jobId });
  } catch (error) {
    const problem = toProblem(error);
    if (problem.code !== 'cancelled') update(registryId, { scanProblem: problem });
  } finally {
    stop();
    update(registryId, { scan: undefined });
  }
}

const showFleet = { label: 'Review them in one table', run: () => goToPage('fleet') };

export async function addEntries(keys: string[]): Promise<string[]> {
  const { agentIds, problems } = await call('registries.add', { keys });
  if (agentIds.length > 0)
    toast({
      message: `Added ${plural(agentIds.length, 'agent')}.`,
      action: agentIds.length > 1 ? showFleet : undefined,
    });
  const [first] = problems;
  if (first)
    toast({
      message: `${plural(problems.length, 'agent')} could not be added.`,
      hint: first.message,
      failed: true,
    });
  return agentIds;
}
