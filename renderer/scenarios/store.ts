import { create } from 'zustand';
import type { CallInput } from '#shared/api/index';
import { call, newId, onEvent } from '../api/client';
import { onWorkspaceChange } from '../shell/navigation';
import { type Draft, toScenario } from './draft';

interface Job {
  jobId: string;
  done: number;
  total: number;
}

interface State {
  /** By agent. `new` is one that has not been saved yet. */
  selected: Record<string, number | 'new' | undefined>;
  /** Edits that are not saved, by scenario id, or for a new one by agent. They outlast a visit to another tab. */
  drafts: Record<string, Draft | undefined>;
  jobs: Record<number, Job | undefined>;
  variableSet: string;
  everyInterface: boolean;
  repeats: string;
}

const start: State = {
  selected: {},
  drafts: {},
  jobs: {},
  variableSet: '',
  everyInterface: false,
  repeats: '1',
};

export const useScenarios = create<State>(() => start);

onWorkspaceChange(() => useScenarios.setState(start));

export function select(agentId: string, scenario: State['selected'][string]) {
  useScenarios.setState(({ selected }) => ({ selected: { ...selected, [agentId]: scenario } }));
}

export function setDraft(key: string | number, draft: Draft | undefined) {
  useScenarios.setState(({ drafts }) => ({ drafts: { ...drafts, [key]: draft } }));
}

export async function saveDraft(
  agentId: string,
  scenarioId: number | undefined,
  draft: Draft,
): Promise<number> {
  const id = await call('scenarios.save', { agentId, scenarioId, scenario: toScenario(draft) });
  const key = scenarioId ?? agentId;
  // The user may have typed on while it was being saved.
  if (useScenarios.getState().drafts[key] === draft) setDraft(key, undefined);
  select(agentId, id);
  return id;
}

export async function runScenario(input: CallInput<'scenarios.run'>) {
  const jobId = newId();
  const setJob = (job: Job | undefined) =>
    useScenarios.setState(({ jobs }) => ({ jobs: { ...jobs, [input.scenarioId]: job } }));
  setJob({ jobId, done: 0, total: 0 });
  const stopListening = onEvent('job', (event) => event.jobId === jobId && setJob(event));
  try {
    await call('scenarios.run', { ...input, jobId });
  } finally {
    stopListening();
    setJob(undefined);
  }
}
