import { type Diagnosis, type Step, type StepName, stepTitles } from '#shared/diagnosis';
import type { Problem, ProblemCode } from '#shared/problem';

export const passed = (name: StepName, message: string): Step => ({ name, outcome: 'pass', message });

export const skipped = (name: StepName, message: string): Step => ({ name, outcome: 'skipped', message });

export const failed = (name: StepName, problem: Problem): Step => ({ ...problem, name, outcome: 'fail' });

export const hasFailed = (steps: Step[]): boolean => steps.some(({ outcome }) => outcome === 'fail');

/** Puts the steps in order, and stops at the first that failed. */
export function toDiagnosis(taken: Step[]): Diagnosis {
  const steps: Step[] = [];
  for (const name of Object.keys(stepTitles) as StepName[]) {
    const step = taken.findLast((each) => each.name === name) ?? skipped(name, 'Not checked.');
    steps.push(hasFailed(steps) ? skipped(name, 'Not reached.') : step);
  }
  return { steps };
}

const connectionStages: Partial<Record<ProblemCode, StepName>> = {
  dns: 'dns',
  refused: 'tcp',
  unreachable: 'tcp',
  proxy: 'tcp',
  tls: 'tls',
  'not-tls': 'tls',
};

/** The step at which a request that never left was stopped. */
export function connectionStage(problem: Problem | undefined): StepName | undefined {
  return problem && connectionStages[problem.code];
}

function tlsStep({ protocol, host }: URL, verifies: boolean): Step {
  if (protocol === 'http:') return skipped('tls', 'Plain HTTP has no TLS.');
  return verifies
    ? passed('tls', `The certificate of ${host} is trusted.`)
    : skipped('tls', 'Verification is turned off.');
}

/** Read from how far a real request got, so that proxies and CA files count exactly as they do for calls. */
export function connectionSteps(url: URL, problem: Problem | undefined, verifies: boolean): Step[] {
  const isAddress = /^([\d.]+|\[.*\])$/.test(url.hostname);
  const stage = connectionStage(problem);
  return [
    passed(
      'dns',
      isAddress ? `${url.hostname} is an address, and needs no lookup.` : `${url.hostname} resolves.`,
    ),
    passed('tcp', `${url.host} accepts connections.`),
    tlsStep(url, verifies),
    ...(stage && problem ? [failed(stage, problem)] : []),
  ];
}
