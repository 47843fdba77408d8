import type { Command } from 'commander';
import {
  passes,
  type Report,
  type Result,
  reasonsOf,
  type ScenarioResult,
  summarise,
  verdictOf,
} from '#main/checks/report/model';
import { renderReport } from '#main/checks/report/render';
import type { CardChange } from '#shared/card/diff/change';
import { fail } from '#shared/problem';
import { type ReportFormat, reportFormats } from '#shared/review';
import { latencyText, passRateText } from '#shared/scenario';
import { checkLines, foldFindings } from './check-lines';
import { oneOf } from './options';
import { errorJson, exitCodeOf, exitCodes, findingLines, print, printJson } from './output';

export interface ReportOptions {
  json?: boolean;
  format?: ReportFormat | 'text';
  failOn?: Report['failOn'];
}

export function withFormatOption(command: Command): Command {
  const formats = ['text', ...reportFormats];
  return command
    .option('--format <format>', `${formats.join(', ')} (default: text)`, oneOf(formats))
    .hook('preAction', () => {
      const { json, format = 'json' } = command.opts<ReportOptions>();
      if (json && format !== 'json')
        fail('invalid-input', `--json and --format ${format} contradict each other.`);
    });
}

export function withReportOptions(command: Command): Command {
  const levels = oneOf(['error', 'warning'], { errors: 'error', warnings: 'warning' });
  return withFormatOption(command).option('--fail-on <level>', 'error or warning (default: error)', levels);
}

function changeLine({ impact, message, pointer }: CardChange): string {
  return `${impact.padEnd(10)} ${message}${pointer && `  ${pointer}`}`;
}

function scenarioLines({ name, startedAt, interfaces }: ScenarioResult): string[] {
  if (!startedAt) return [`scenario "${name}": not run`];
  return interfaces.flatMap((each) => [
    [`scenario "${name}" on ${each.name}: ${passRateText(each)}`, latencyText(each)]
      .filter(Boolean)
      .join(', '),
    ...each.expectations
      .filter(({ failed }) => failed > 0)
      .map(({ turn, expectation, reason }) => `  fail turn ${turn}: ${expectation}. ${reason}`),
  ]);
}

function resultLines(result: Result, failOn: Report['failOn']): string {
  const { error, findings, signature, scenarios = [], changes, drift = [] } = result;
  const details = [
    ...(error ? [`error ${error.code}: ${error.message}${error.hint ? `\n  ${error.hint}` : ''}`] : []),
    ...foldFindings(findings).map(findingLines),
    ...(signature && signature.outcome !== 'failed'
      ? [`signature ${signature.outcome}: ${signature.message}`]
      : []),
    ...(result.checkedAt === null ? ['checks: not run'] : []),
    ...(result.cardChanged ? ['checks: run on an earlier version of the card'] : []),
    ...checkLines(result),
    ...scenarios.flatMap(scenarioLines),
    ...(changes?.length === 0 ? ['No changes.'] : (changes ?? []).map(changeLine)),
    ...drift.map((change) => `drift: ${changeLine(change)}`),
  ];
  // Indenting every line keeps a card's own text from posing as another result.
  const lines = [`${passes(result, failOn) ? 'PASS' : 'FAIL'} ${result.target}`, ...details];
  return lines.join('\n').replaceAll('\n', '\n  ');
}

function toText(report: Report): string {
  const summary = summarise(report);
  const reasons = reasonsOf(summary, report.results).join(', ');
  const blocks = report.results.map((result) => resultLines(result, report.failOn));
  return `${blocks.join('\n')}\n\n${verdictOf(summary)}${reasons && `: ${reasons}`}.\n`;
}

/** When the only target cannot be had, that is the failure of the whole command. */
function onlyFailure({ results }: Report): Result['error'] {
  return results.length === 1 ? results[0]?.error : undefined;
}

function exitCodeFor(report: Report): number {
  const { results, failOn } = report;
  const failure = onlyFailure(report);
  if (failure) return exitCodeOf(failure);
  return results.every((result) => passes(result, failOn)) ? exitCodes.done : exitCodes.no;
}

/** Prints the report, and makes its verdict the exit code. */
export async function printReport(found: Report, options: ReportOptions): Promise<void> {
  // A next step is an option here, where the window has a button.
  const results = found.results.map((result) =>
    result.error ? { ...result, error: errorJson(result.error) } : result,
  );
  const report = { ...found, results };
  const format = options.format ?? (options.json ? 'json' : 'text');
  const rendered = format === 'text' ? toText(report) : await renderReport(report, format);
  process.exitCode = exitCodeFor(report);
  if (typeof rendered === 'string') print(rendered);
  else printJson(format === 'json' ? { ...rendered, error: onlyFailure(report) } : rendered);
}
