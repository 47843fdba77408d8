import type { CardChange } from '#shared/card/diff/change';
import { excerpt, plural } from '#shared/format';
import { version } from '../../../package.json';
import { needsConsent } from '../probes/probe';
import { Exhibits } from './html-exhibits';
import { openRows, waivedRows } from './html-findings';
import { conformance, scenario } from './html-live';
import { row, table, timeText } from './html-parts';
import { style } from './html-style';
import { teamRun } from './html-team';
import { markup as html, Markup } from './markup';
import {
  bareFailures,
  fails,
  isGrave,
  isOfScenario,
  passes,
  type Report,
  type Result,
  reasonsOf,
  summarise,
  verdictOf,
} from './model';

function changeRow({ impact, message, pointer }: CardChange): Markup {
  return row(impact, html`<p>${message}</p><small>${pointer}</small>`);
}

function facts({
  target,
  name,
  source,
  protocolVersion,
  sha256,
  signature,
  drift,
  checkedAt,
  team,
}: Result): Markup {
  const rows = {
    Source: source ?? (name && target),
    Protocol: protocolVersion && `A2A ${protocolVersion}`,
    'SHA-256': sha256 && html`<code>${sha256}</code>`,
    Signature: signature?.message,
    Approval: drift && (drift.length > 0 ? 'It has drifted from the approved card.' : 'It is as approved.'),
    Trace: team?.traceId && html`<code>${team.traceId}</code>`,
    Conformance: checkedAt === null && 'The live checks have not been run.',
  };
  return html`<dl>${Object.entries(rows).map(([term, value]) => value && html`<dt>${term}</dt><dd>${value}</dd>`)}</dl>\n`;
}

function section(result: Result, index: number, report: Report): Markup {
  const { target, name, error, scenarios = [], drift, changes, team } = result;
  const exhibits = new Exhibits(index);
  const open = openRows(result, report, exhibits);
  // A team's replies are judged only when that is asked for.
  const isClean = !error && !team && open.length === 0 && !changes?.length;
  const parts = [
    table(
      'Not judged',
      error && [row('error', html`<p>${error.message}</p><p class="fix">${error.hint}</p>`)],
    ),
    isClean && html`<h3 class="pass">${changes ? 'No changes' : 'No findings'}</h3>\n`,
    table('Changes', changes?.map(changeRow)),
    table('Findings', open),
    team ? teamRun(team) : conformance(result),
    scenarios.map((each) => scenario(each, exhibits)),
    table('Waivers', waivedRows(result)),
    table('Drift from the approved card', drift?.map(changeRow)),
    exhibits.list(),
  ];
  return html`<h2 id="result-${index}">${name || target}</h2>\n${facts(result)}${parts}`;
}

const mostReasons = 6;

/** What failed, in its own words, for a reader who goes no further than the verdict. */
function causes(result: Result, failOn: Report['failOn']): Markup | false {
  const { error, findings, scenarios = [], changes = [] } = result;
  const all = new Set([
    ...(error ? [error.message] : []),
    ...scenarios
      .filter(({ outcome }) => outcome === 'fail')
      .map(({ name }) => `The scenario "${name}" failed.`),
    ...findings.filter((finding) => fails(finding, failOn)).map(({ message }) => message),
    ...bareFailures(result).map(({ rule, reason }) => reason ?? rule),
    ...changes.filter(isGrave).map(({ message }) => message),
  ]);
  const shown = [...all].slice(0, mostReasons).map((cause) => html`<li>${excerpt(cause, 200)}</li>`);
  const more = all.size > mostReasons && html`<li>and ${all.size - mostReasons} more</li>`;
  return all.size > 0 && html`<ul>${shown}${more}</ul>`;
}

/** What a verdict does not vouch for: in words for the verdict, and in brief for an agent's row. */
const limits: { applies(result: Result): boolean; words: string; brief: string }[] = [
  {
    applies: ({ checkedAt }) => checkedAt === null,
    words: 'The live checks have not been run',
    brief: 'no live checks',
  },
  {
    applies: ({ cardChanged }) => cardChanged === true,
    words: 'The card has changed since the live checks were run',
    brief: 'checked with an earlier card',
  },
  {
    applies: ({ checks = [] }) => checks.some(({ reason }) => reason === needsConsent),
    words: 'Tasks were not allowed, so no probe sent a message',
    brief: 'reads only',
  },
];

function limitsOf(results: Result[]): Markup[] {
  return limits.flatMap(({ applies, words }) => {
    const count = results.filter(applies).length;
    const share = results.length > 1 && ` (${plural(count, 'agent')})`;
    return count > 0 ? html`<p><small>${words}${share}.</small></p>` : [];
  });
}

function overview(results: Result[], failOn: Report['failOn']): Markup {
  const rows = results.map((result, index) => {
    const counts = reasonsOf(summarise({ results: [result], failOn }), [result]);
    const briefs = limits.filter(({ applies }) => applies(result)).map(({ brief }) => brief);
    const reasons = [...counts, ...briefs].join(', ');
    const link = html`<a href="#result-${index}">${result.name || result.target}</a>`;
    const ran = isOfScenario(result) && result.name && ` · ${result.target}`;
    return row(passes(result, failOn) ? 'pass' : 'fail', html`${link}${ran} <small>${reasons}</small>`);
  });
  return html`<table>\n${rows}</table>\n`;
}

/** One page that needs no other file, runs no script and makes no request. What failed comes first. */
export function toHtml(report: Report): string {
  const { title, createdAt, failOn } = report;
  const summary = summarise(report);
  const results = report.results.toSorted((a, b) => Number(passes(a, failOn)) - Number(passes(b, failOn)));
  const [only] = results.length === 1 ? results : [];
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${new Markup(style)}</style>
</head>
<body>
<main>
<h1>${title}</h1>
<small>${timeText(createdAt)} · A2A Loupe ${version}${failOn === 'warning' && ' · Warnings fail too'}</small>
<div class="verdict ${summary.failed ? 'fail' : 'pass'}"><strong>${verdictOf(summary)}</strong><p>${reasonsOf(summary, results).join(', ')}</p>${only && causes(only, failOn)}${limitsOf(results)}</div>
${results.length > 1 && overview(results, failOn)}${results.map((result, index) => section(result, index, report))}</main>
</body>
</html>
`.text;
}
