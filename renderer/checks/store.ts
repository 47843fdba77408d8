import { create } from 'zustand';
import type { FleetCheck } from '#shared/api/conformance';
import type { CallInput } from '#shared/api/index';
import { fail, type Problem, toProblem } from '#shared/problem';
import { call, newId, onEvent } from '../api/client';
import { onWorkspaceChange, showPage } from '../shell/navigation';

interface AgentState {
  /** While a run that this window began goes on. */
  jobId?: string;
  /** Why the last one could not begin. */
  problem?: Problem;
  /** With none, the latest run shows. */
  shownRunId?: number;
}

interface FleetWork {
  jobId: string;
  done: number;
  total: number;
  /** Present once it has ended. */
  outcome?: FleetCheck;
}

export const useChecks = create<{ agents: Record<string, AgentState | undefined>; fleet?: FleetWork }>(
  () => ({
    agents: {},
  }),
);

onWorkspaceChange(() => useChecks.setState({ agents: {} }, true));

function update(agentId: string, change: AgentState) {
  useChecks.setState(({ agents }) => ({
    agents: { ...agents, [agentId]: { ...agents[agentId], ...change } },
  }));
}

export function showRun(agentId: string, shownRunId: number | undefined) {
  update(agentId, { shownRunId });
}

/** A failure shows in the agent's tab. */
export async function check(input: Omit<CallInput<'conformance.check'>, 'jobId'>) {
  const { agentId } = input;
  if (useChecks.getState().agents[agentId]?.jobId) return;
  const jobId = newId();
  update(agentId, { jobId, problem: undefined, shownRunId: undefined });
  try {
    await call('conformance.check', { ...input, jobId });
  } catch (error) {
    const problem = toProblem(error);
    if (problem.code !== 'cancelled') update(agentId, { problem });
  }
  update(agentId, { jobId: undefined });
}

function updateFleet(jobId: string, change: Partial<FleetWork>) {
  useChecks.setState(({ fleet }) => (fleet?.jobId === jobId ? { fleet: { ...fleet, ...change } } : {}));
}

onEvent('job', ({ jobId, done, total }) => updateFleet(jobId, { done, total }));

/** Each shows in its agent's row and tab, until that agent is checked again. */
function noteFailures({ failures }: FleetCheck, agentIds: string[] | undefined) {
  const agents = { ...useChecks.getState().agents };
  for (const id of agentIds ?? Object.keys(agents)) agents[id] = { ...agents[id], problem: undefined };
  for (const { agentId, problem } of failures) agents[agentId] = { ...agents[agentId], problem };
  useChecks.setState({ agents });
}

export async function checkAll(input: Omit<CallInput<'conformance.checkAll'>, 'jobId'>) {
  const { fleet } = useChecks.getState();
  if (fleet && !fleet.outcome)
    fail('invalid-input', 'Agents are being checked already.', 'Wait for that, or stop it.');
  const jobId = newId();
  useChecks.setState({ fleet: { jobId, done: 0, total: 0 } });
  showPage('conformance');
  try {
    const outcome = await call('conformance.checkAll', { ...input, jobId });
    noteFailures(outcome, input.agentIds);
    updateFleet(jobId, { outcome });
  } catch (error) {
    useChecks.setState({ fleet: undefined });
    throw error;
  }
}
