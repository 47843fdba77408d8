import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/**
 * Runs the cases in turn, round after round, so that a busy moment slows them all alike. The first case is
 * the baseline. Each `run` gives `{ ms }`, and may add `cpuMs` or `longestTaskMs`. Returns the medians.
 */
export async function compare(title, runs, cases) {
  console.log(`\n${title} (median of ${runs})`);
  const samples = cases.map(() => []);
  for (let round = 0; round < runs; round++) {
    for (const [index, { run }] of cases.entries()) samples[index].push(await run());
  }

  const times = samples.map((each) => median(each.map(({ ms }) => ms)));
  const cpuTimes = samples.map((each) => median(each.map(({ cpuMs = 0 }) => cpuMs)));
  for (const [index, { name, target }] of cases.entries()) {
    const ratio = times[index] / times[0];
    const columns = [`${Math.round(times[index])} ms`.padStart(9), `${ratio.toFixed(2)}x`.padStart(7)];
    if (target) columns.push(`target ${target}x: ${ratio <= target ? 'met' : 'MISSED'}`);
    if (cpuTimes[index]) columns.push(describeCpu(cpuTimes[index], cpuTimes[0]));
    const tasks = samples[index].flatMap(({ longestTaskMs }) => longestTaskMs ?? []);
    if (tasks.length > 0) columns.push(describeTask(Math.max(...tasks)));
    printRow(name, columns.join('  '));
  }
  return times;
}

export function printRow(name, text) {
  console.log(`  ${name.padEnd(20)}${text}`);
}

export async function inTempFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), 'a2a-loupe-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function describeCpu(ms, baseline) {
  return `CPU ${Math.round(ms)} ms${baseline ? `, ${(ms / baseline).toFixed(2)}x` : ''}`;
}

/** Browsers report only tasks of 50 ms or more. */
function describeTask(ms) {
  return `longest task in any run ${ms === 0 ? 'under 50' : Math.round(ms)} ms`;
}
