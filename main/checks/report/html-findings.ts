import { gravestFirst } from '#shared/finding';
import { groupBy } from '#shared/group';
import type { Exhibits } from './html-exhibits';
import { row } from './html-parts';
import { markup as html, type Markup } from './markup';
import { bareFailures, proofOf, type Report, type Result } from './model';

type Found = Result['findings'][number];

/** Gravest first, with one row for a fault however many interfaces have it. */
function faultsOf(findings: Found[]): Found[] {
  const sorted = findings.toSorted(gravestFirst);
  const alike = groupBy(sorted, ({ rule, pointer, message }) => JSON.stringify([rule, pointer, message]));
  return [...alike.values()].flatMap((all) => {
    const subject = all.flatMap((each) => each.subject ?? []).join(', ');
    return all[0] ? { ...all[0], subject } : [];
  });
}

/** Only for our own summaries, which are written for the manual. */
function withCode(summary: string): Markup[] {
  return summary.split('`').map((piece, index) => (index % 2 ? html`<code>${piece}</code>` : html`${piece}`));
}

function findingRow(finding: Found, next: Markup | string | undefined, cited: Markup[] = []): Markup {
  const { level, rule, message, spec, pointer, line, column, subject, waived } = finding;
  const place = line !== undefined && `line ${line}, column ${column}`;
  const facts = [waived && level, rule, spec, pointer, place, subject].filter(Boolean).join(' · ');
  return row(
    waived ? 'waived' : level,
    html`<p>${message}</p><p class="fix">${next}</p><small>${facts}${cited}</small>`,
  );
}

/** What is not waived, with its fix and its proof. */
export function openRows(result: Result, { rules }: Report, exhibits: Exhibits): Markup[] {
  const { findings } = result;
  const found = faultsOf(findings.filter(({ waived }) => !waived)).map((finding) => {
    const { rule, fix } = finding;
    const asked = rules.find(({ id }) => id === rule)?.summary;
    return findingRow(
      finding,
      fix ?? (asked && html`The rule: ${withCode(asked)}`),
      exhibits.cite(proofOf(finding, result)),
    );
  });
  const failed = bareFailures(result)
    // A hop that failed has its own row.
    .filter((check) => !result.team?.hops.some(({ rule }) => rule === check.rule))
    .map(({ rule, subject, reason, evidence }) =>
      row(
        'fail',
        html`<p>${reason}</p><small>${[rule, subject].filter(Boolean).join(' · ')}${exhibits.cite(evidence)}</small>`,
      ),
    );
  return [...found, ...failed];
}

export function waivedRows({ findings }: Result): Markup[] {
  return faultsOf(findings.filter(({ waived }) => waived)).map((finding) =>
    findingRow(finding, `Reason: ${finding.waived}`),
  );
}
