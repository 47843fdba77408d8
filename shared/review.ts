/** What the window, the CLI and the services agree on when cards are reviewed. */

import type { AgentSource } from './api/agents';
import type { Finding, Level } from './finding';

export const reportFormats = ['html', 'json', 'junit', 'sarif'] as const;
export type ReportFormat = (typeof reportFormats)[number];

export const fleetFilters = ['all', 'errors', 'drifted', 'unapproved', 'unreachable', 'stale'] as const;
export type FleetFilter = (typeof fleetFilters)[number];

export const fleetSorts = ['name', 'reachability', 'protocol', 'findings', 'drift', 'refreshed'] as const;
export type FleetSort = (typeof fleetSorts)[number];

export const staleAfterMs = 24 * 60 * 60 * 1000;

export function isStale({ source, refreshedAt }: { source: AgentSource; refreshedAt: number }, now: number) {
  return source.kind !== 'endpoint' && now - refreshedAt > staleAfterMs;
}

export function isRefreshable({ kind }: AgentSource): boolean {
  return kind !== 'file' && kind !== 'pasted' && kind !== 'endpoint';
}

/** With no `message` it covers the whole rule. With one, another fault in the same place is not covered. */
export interface Waiver {
  id: number;
  rule: string;
  pointer?: string;
  message?: string;
  reason: string;
}

export function applyWaivers(findings: Finding[], waivers: Waiver[]): Finding[] {
  if (waivers.length === 0) return findings;
  return findings.map((finding) => {
    const waiver = waivers.find((each) => covers(each, finding));
    return waiver ? { ...finding, waived: waiver.reason } : finding;
  });
}

export function covers({ rule, pointer, message }: Waiver, finding: Finding): boolean {
  if (rule !== finding.rule) return false;
  return message === undefined || (message === finding.message && pointer === finding.pointer);
}

/** How many findings of a level are not waived. */
export function countOpen(findings: Finding[], level: Level): number {
  let count = 0;
  for (const finding of findings) if (finding.level === level && !finding.waived) count++;
  return count;
}
