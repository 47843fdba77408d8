import { create } from 'zustand';
import type { Batch } from '#shared/api/qa';
import { limits } from '#shared/limits';
import { fail, toProblem } from '#shared/problem';
import type { FleetFilter, FleetSort } from '#shared/review';
import { call, newId, onEvent } from '../api/client';
import { onWorkspaceChange, showPage } from '../shell/navigation';
import { readBase64 } from '../ui/files';

/** It outlasts the page, so that a look at one agent loses neither the order nor the filter. */
export const useFleetView = create<{
  query: string;
  filter: FleetFilter;
  sort: FleetSort;
  descending: boolean;
}>(() => ({
  query: '',
  filter: 'all',
  sort: 'name',
  descending: false,
}));

onWorkspaceChange(() => useFleetView.setState(useFleetView.getInitialState()));

export interface Work {
  jobId: string;
  kind: 'import' | 'refresh' | 'validate';
  done: number;
  total: number;
  cancelled?: boolean;
  /** Present once it has ended. */
  batch?: Batch;
}

export const useWork = create<{ work?: Work }>(() => ({}));

export function dismissWork() {
  useWork.setState({ work: undefined });
}

onWorkspaceChange(dismissWork);

function update(jobId: string, change: Partial<Work>) {
  useWork.setState(({ work }) => (work?.jobId === jobId ? { work: { ...work, ...change } } : {}));
}

onEvent('job', ({ jobId, done, total }) => update(jobId, { done, total }));

export function isBusy({ work } = useWork.getState()): boolean {
  return work !== undefined && !work.batch;
}

export function cancelWork(jobId: string) {
  update(jobId, { cancelled: true });
  return call('jobs.cancel', { jobId });
}

async function run(kind: Work['kind'], job: (jobId: string) => Promise<Batch>) {
  if (isBusy()) fail('invalid-input', 'The fleet is busy.', 'Wait for that work to end, or cancel it.');
  const jobId = newId();
  useWork.setState({ work: { jobId, kind, done: 0, total: 0 } });
  showPage('fleet');
  try {
    update(jobId, { batch: await job(jobId) });
  } catch (error) {
    dismissWork();
    throw error;
  }
}

export const refreshAll = () => run('refresh', (jobId) => call('fleet.refresh', { jobId }));
export const validateAll = () => run('validate', (jobId) => call('fleet.validate', { jobId }));

/** Resolves once the list has been read and its import has begun, so that a refusal can show beside the text. */
export function importList(text: string): Promise<unknown> {
  const finished = run('import', (jobId) => call('fleet.importList', { text, jobId }));
  const begun = new Promise<void>((resolve) => {
    const stop = useWork.subscribe(({ work }) => {
      if (work?.total === 0 && !work.batch) return;
      stop();
      if (work) resolve();
    });
  });
  return Promise.race([finished, begun]);
}

const filesAtOnce = 20;

async function importSome(files: File[], batch: Batch) {
  const read = [];
  for (const file of files) {
    const name = file.webkitRelativePath || file.name;
    try {
      read.push({ name, base64: await readBase64(file, limits.cardBytes) });
    } catch (error) {
      batch.failures.push({ target: name, problem: toProblem(error) });
    }
  }
  const { succeeded, changed, failures } = await call('fleet.importCards', { files: read });
  batch.succeeded += succeeded;
  batch.changed += changed;
  batch.failures.push(...failures);
}

export function importCards(picked: File[]) {
  const files = picked.filter(({ name }) => /^[^.].*\.json$/i.test(name));
  if (files.length === 0)
    fail('invalid-input', 'There is no .json file among those.', 'Choose a folder of Agent Cards.');
  return run('import', async (jobId) => {
    const batch: Batch = { succeeded: 0, changed: 0, failures: [], cancelled: false };
    for (let done = 0; done < files.length; done += filesAtOnce) {
      const { work } = useWork.getState();
      if (work?.jobId !== jobId || work.cancelled) return { ...batch, cancelled: true };
      update(jobId, { done, total: files.length });
      await importSome(files.slice(done, done + filesAtOnce), batch);
    }
    return batch;
  });
}
