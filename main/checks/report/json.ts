import { passes, type Report, summarise } from './model';

export function toJson(report: Report): object {
  const summary = summarise(report);
  const results = report.results.map((result) => ({
    target: result.target,
    ok: passes(result, 'error'),
    name: result.name,
    source: result.source,
    protocolVersion: result.protocolVersion,
    sha256: result.sha256,
    findings: result.findings,
    error: result.error && {
      code: result.error.code,
      message: result.error.message,
      reason: result.error.reason,
      hint: result.error.hint,
    },
    signature: result.signature && { ...result.signature, findings: undefined },
    checks: result.checks,
    checkedAt: result.checkedAt,
    cardChanged: result.cardChanged,
    scenarios: result.scenarios,
    drift: result.drift,
  }));
  const passed = summary.failed === 0;
  // A comparison has one result, and its changes are all there is to it.
  const changes = report.results[0]?.changes;
  return changes ? { passed, changes } : { passed, summary, results };
}
