/** The parts of the page that come from calling the agent. */

import { gravestFirst } from '#shared/finding';
import { plural } from '#shared/format';
import { groupBy } from '#shared/group';
import { latencyText, outcomeOfRun, outcomeOfTally, passRateText } from '#shared/scenario';
import type { Exhibits } from './html-exhibits';
import { row, timeText } from './html-parts';
import { markup as html, type Markup } from './markup';
import { type Check, isWaived, type Result, type ScenarioResult } from './model';

const marks = {
  pass: '✓',
  fail: 'fail',
  warning: 'warning',
  info: 'advice',
  skipped: 'skip',
  waived: 'waived',
};

/** A failure looks as grave as its gravest open finding, as in the window. */
function markOf(check: Check, result: Result): keyof typeof marks {
  if (check.outcome !== 'fail') return check.outcome;
  if (isWaived(check, result)) return 'waived';
  const [gravest] = result.findings
    .filter(({ rule, subject = check.subject }) => rule === check.rule && subject === check.subject)
    .filter(({ waived }) => !waived)
    .sort(gravestFirst);
  return !gravest || gravest.level === 'error' ? 'fail' : gravest.level;
}

function gridRow(rule: string, checks: Check[], columns: string[], result: Result): Markup {
  const cells = columns.map((column) => {
    const check = checks.find(({ subject = '' }) => subject === column);
    if (!check) return html`<td></td>`;
    const mark = markOf(check, result);
    return html`<td class="${mark}">${marks[mark]}</td>`;
  });
  return html`<tr><th scope="row">${rule}</th>${cells}</tr>\n`;
}

/** Why rules were skipped, or what a pass left untried. */
function reasons(checks: Check[], of: 'pass' | 'skipped'): Markup | false {
  const explained = checks.filter(({ outcome, reason }) => outcome === of && reason);
  const lines = [...groupBy(explained, ({ reason }) => reason)].map(
    ([reason, alike]) =>
      html`<p><b>${[...new Set(alike.map(({ rule }) => rule))].join(', ')}:</b> ${reason}</p>`,
  );
  const lead = of === 'pass' && html`<p>Only a part of these could be tried.</p>`;
  return lines.length > 0 && row(of, html`${lead}<div class="reasons">${lines}</div>`);
}

/** Rules by interfaces, failures first. A rule that passed wherever it applies takes a word and not a row. */
export function conformance(result: Result): Markup | false {
  const { checks = [], checkedAt } = result;
  if (checks.length === 0) return false;
  const columns = [...new Set(checks.map(({ subject = '' }) => subject))];
  const rules = [...groupBy(checks, ({ rule }) => rule)];
  const having = (among: Check[], wanted: string) => among.filter(({ outcome }) => outcome === wanted).length;
  const failed = rules.filter(([, cells]) => having(cells, 'fail') > 0);
  const mixed = rules.filter(
    ([, cells]) => !having(cells, 'fail') && having(cells, 'pass') && having(cells, 'skipped'),
  );
  const clean = rules.filter(([, cells]) => having(cells, 'pass') === cells.length).map(([rule]) => rule);

  const totals = (['pass', 'fail', 'skipped'] as const).map((outcome) => {
    const counts = columns.map((column) =>
      having(
        checks.filter(({ subject = '' }) => subject === column),
        outcome,
      ),
    );
    const cells = counts.map((count) => html`<td class="${count > 0 ? outcome : 'skipped'}">${count}</td>`);
    return html`<tr class="total"><th scope="row">Total: ${outcome}</th>${cells}</tr>\n`;
  });
  const passed = row(
    'pass',
    html`<p>${plural(clean.length, 'rule')} passed wherever they apply.</p><small>${clean.join(', ')}</small>`,
  );
  return html`<h3>Conformance <small>${checkedAt ? timeText(checkedAt) : ''}</small></h3>
<table class="grid">
<thead><tr><th>Rule</th>${columns.map((column) => html`<th scope="col">${column}</th>`)}</tr></thead>
${[...failed, ...mixed].map(([rule, cells]) => gridRow(rule, cells, columns, result))}${totals}</table>
<table>\n${clean.length > 0 && passed}${reasons(checks, 'pass')}${reasons(checks, 'skipped')}</table>\n`;
}

function interfaceRow(
  each: ScenarioResult['interfaces'][number],
  complete: boolean,
  exhibits: Exhibits,
): Markup {
  const failures = each.expectations
    .filter((tally) => outcomeOfTally(tally) === 'fail')
    .map(({ turn, expectation, failed, reason, evidence }) => {
      const times = each.runs > 1 && ` (failed ${failed} of ${each.runs})`;
      return html`<p>Turn ${turn}: ${expectation}${times}</p><p class="fix">${reason}${exhibits.cite(evidence)}</p>`;
    });
  const figures = [passRateText(each), latencyText(each)].filter(Boolean).join(' · ');
  return row(
    outcomeOfRun({ interfaces: [each], complete }),
    html`<p><b>${each.name}</b> <small>${figures}</small></p>${failures}`,
  );
}

export function scenario(
  { name, outcome, startedAt, variableSet, address, interfaces }: ScenarioResult,
  exhibits: Exhibits,
): Markup {
  const heading = html`<h3>Scenario: ${name}</h3>`;
  if (!startedAt) return html`${heading}<p class="fix">Not run in its present form.</p>\n`;
  const facts = [
    timeText(startedAt),
    variableSet && `variables: ${variableSet}`,
    address,
    outcome === 'skipped' && 'stopped early',
  ];
  const turns = [...groupBy(interfaces[0]?.expectations ?? [], ({ turn }) => turn)].map(
    ([turn, tallies]) =>
      html`<p class="fix">Turn ${turn}: ${tallies.map(({ expectation }) => expectation).join('; ')}</p>`,
  );
  return html`${heading}<small>${facts.filter(Boolean).join(' · ')}</small>${turns}
<table>\n${interfaces.map((each) => interfaceRow(each, each.runs > 0 && outcome !== 'skipped', exhibits))}</table>\n`;
}
