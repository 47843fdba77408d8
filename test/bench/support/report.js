import { availableParallelism, cpus } from 'node:os';

const headings = ['Case', 'Runs', 'Time', 'Ratio', 'CPU', 'Peak memory', 'Longest task', 'Targets'];
const tables = [];

const whole = (number) => Math.round(number).toLocaleString('en');
const verdict = (target, isMet) => `${target}: ${isMet ? 'met' : 'MISSED'}`;

function withRatio(value, baseline, unit) {
  if (value === undefined) return '';
  return `${whole(value)} ${unit}${baseline ? ` (${(value / baseline).toFixed(2)}x)` : ''}`;
}

/** Browsers report only tasks of 50 ms or more. */
function describeTask(ms) {
  if (ms === undefined) return '';
  return ms === 0 ? 'under 50 ms' : `${whole(ms)} ms`;
}

/** Against a baseline that `isSlow`, a ratio reads as "times faster". */
function cellsOf(row, baseline = {}) {
  const { target, memoryTarget, taskTarget } = row;
  const ratio = row.ms / baseline.ms;
  const times = (value, digits) =>
    baseline.isSlow ? `${(1 / value).toFixed(Math.min(digits, 1))}x faster` : `${+value.toFixed(2)}x`;
  const verdicts = [
    target && verdict(times(target, 0), ratio <= target),
    memoryTarget &&
      row.peakMb &&
      verdict(`${memoryTarget}x memory`, row.peakMb / baseline.peakMb <= memoryTarget),
    taskTarget && verdict(`tasks of ${taskTarget} ms`, row.longestTaskMs <= taskTarget),
  ];
  return [
    row.name,
    String(row.runs),
    `${row.ms < 20 ? row.ms.toFixed(1) : whole(row.ms)} ms`,
    baseline.ms ? times(ratio, 2) : 'baseline',
    withRatio(row.cpuMs, baseline.cpuMs, 'ms'),
    withRatio(row.peakMb, baseline.peakMb, 'MB'),
    describeTask(row.longestTaskMs),
    verdicts.filter(Boolean).join('; '),
  ];
}

/**
 * Prints a comparison as a Markdown table that also reads in a terminal. Each case is held against the
 * nearest one above it that `isBaseline`, or else the first.
 */
export function report(title, cases) {
  let baseline = cases[0];
  const rows = cases.map((row) => {
    if (row.isBaseline) baseline = row;
    return row === baseline ? cellsOf(row) : cellsOf(row, baseline);
  });
  const columns = headings
    .map((heading, index) => [heading, ...rows.map((cells) => cells[index])])
    .filter((column) => column.slice(1).some(Boolean))
    .map(([heading, ...cells]) => {
      const width = Math.max(heading.length, ...cells.map((cell) => cell.length));
      return [heading, '-'.repeat(width), ...cells].map((cell) => cell.padEnd(width));
    });
  const lines = columns[0].map((_, line) => `| ${columns.map((column) => column[line]).join(' | ')} |`);
  const table = `### ${title}\n\n${lines.join('\n')}\n`;
  tables.push(table);
  console.log(`\n${table}`);
}

export function allAsMarkdown() {
  const machine = `${availableParallelism()} cores (${cpus()[0].model.trim()}), ${process.platform} ${process.arch}`;
  return [`Measured on ${machine}, with Node ${process.versions.node}.\n`, ...tables].join('\n');
}
