import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { cli } from '../e2e/support/host-process.js';
import { report } from './support/report.js';

const usageProbe = join(import.meta.dirname, 'support/usage-probe.cjs');
const sampleSize = 100;

export const counted = (number) => number.toLocaleString('en');

/**
 * Runs the cases in turn, round after round, so that a busy moment slows them all alike. The first case is
 * the baseline. Each `run` gives `{ ms }`, and may add `cpuMs`, `peakMb` or `longestTaskMs`. A case may set
 * `target`, `memoryTarget` and `taskTarget`, and `once` if it is slow. Returns the median times.
 */
export async function compare(title, runs, cases) {
  const samples = cases.map(() => []);
  for (let round = 0; round < runs; round++) {
    for (const [index, each] of cases.entries()) {
      if (round === 0 || !each.once) samples[index].push(await each.run());
    }
  }
  return summarise(
    title,
    cases.map((each, index) => ({ ...each, samples: samples[index] })),
  );
}

/** The same, for cases that bring their `samples`. */
export function summarise(title, cases) {
  const rows = cases.map(({ samples, ...rest }) => {
    const all = (field) => samples.flatMap((sample) => sample[field] ?? []).sort((a, b) => a - b);
    return {
      ...rest,
      runs: samples.length,
      ms: median(all('ms')),
      cpuMs: median(all('cpuMs')),
      peakMb: median(all('peakMb')),
      longestTaskMs: all('longestTaskMs').at(-1),
    };
  });
  report(title, rows);
  return rows.map(({ ms }) => ms);
}

/**
 * Times some jobs at a size and at ten times that, where each is held to 12 times its own time. `round(size)`
 * gives a sample for each job, by name. The large size is slow, and runs once.
 */
export async function atTenTimes(title, runs, [size, unit], round) {
  const usual = [];
  for (let left = Math.min(runs, 3); left > 0; left--) usual.push(await round(size));
  const large = [await round(size * 10)];
  const caseOf = (job, count, rounds) => ({
    name: `${job}, ${counted(count)} ${unit}`,
    samples: rounds.map((each) => each[job]),
  });
  summarise(
    title,
    Object.keys(usual[0]).flatMap((job) => [
      { ...caseOf(job, size, usual), isBaseline: true },
      { ...caseOf(job, size * 10, large), target: 12 },
    ]),
  );
}

/** A quick wrong answer is no result. */
export function expectCount(what, found, wanted) {
  if (found !== wanted) throw new Error(`${what}: found ${found}, and expected ${wanted}.`);
}

function median(sorted) {
  if (sorted.length === 0) return undefined;
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function printRow(name, words) {
  console.log(`  ${name.padEnd(28)}${words}`);
}

export async function inTempFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), 'a2a-loupe-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Times a whole process, whose output must pass `isRight`. */
export async function timeProgram(program, args, isRight, env = {}) {
  const start = performance.now();
  const child = spawn(program, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const [output, errors, usage] = await Promise.all([
    ...child.stdio.slice(1).map(text),
    once(child, 'close'),
  ]);
  const ms = performance.now() - start;
  if (output === '' || !isRight(output)) {
    throw new Error(`${args.join(' ')} gave a wrong result: ${output.slice(0, 300)}\n${errors}`);
  }
  return { ms, ...JSON.parse(usage || '{}') };
}

/** The same for Node, which also tells its CPU time and its peak memory. */
export function timeNode(args, isRight, env = {}) {
  return timeProgram(process.execPath, ['--require', usageProbe, ...args], isRight, env);
}

/** Times a command with `--json`. `count` must find the `wanted` number of things in its result. */
export function timeCount(args, count, wanted) {
  return timeNode([cli, ...args, '--json'], (output) => count(JSON.parse(output)) === wanted);
}

export const passed = ({ results }) => results.filter(({ ok }) => ok).length;

/** The baseline of a scan. It is nearly all waiting, so a sample is timed once and scaled up. */
export function oneAtATime(items, visit) {
  const sample = items.slice(0, sampleSize);
  return {
    name: `one at a time, from ${sample.length}`,
    once: true,
    isSlow: true,
    async run() {
      await visit(items.at(-1));
      const start = performance.now();
      for (const item of sample) await visit(item);
      return { ms: ((performance.now() - start) * items.length) / sample.length };
    },
  };
}
