import type { Latency } from '#shared/scenario';

/** By nearest rank, so that each figure is a time that was measured. */
export function latencyOf(times: number[]): Latency | undefined {
  if (times.length === 0) return undefined;
  const sorted = times.toSorted((a, b) => a - b);
  const at = (percent: number) => sorted[Math.ceil((percent * sorted.length) / 100) - 1] ?? 0;
  return { p50: at(50), p90: at(90), p95: at(95), p99: at(99), max: at(100) };
}
