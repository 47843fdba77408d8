import type { CardChange } from '#shared/card/diff/change';
import type { Finding } from '#shared/finding';
import { version } from '../../../package.json';
import { style } from './html-style';
import { markup as html, Markup } from './markup';
import { type Check, passes, type Report, type Result, reasonsOf, summarise, verdictOf } from './model';

function row(mark: string, content: Markup): Markup {
  return html`<tr><td><b class="${mark}">${mark}</b></td><td>${content}</td></tr>\n`;
}

function table(title: string, rows: Markup[] = []): Markup | false {
  return rows.length > 0 && html`<h3>${title}</h3>\n<table>\n${rows}</table>\n`;
}

function findingRow({ level, rule, message, fix, spec, pointer, line, column, waived }: Finding): Markup {
  const place = line !== undefined && `line ${line}, column ${column}`;
  const facts = [waived && level, rule, spec, pointer, place].filter(Boolean).join(' · ');
  const next = waived ? `Reason: ${waived}` : fix;
  return row(
    waived ? 'waived' : level,
    html`<p>${message}</p><p class="fix">${next}</p><small>${facts}</small>`,
  );
}

function changeRow({ impact, message, pointer }: CardChange): Markup {
  return row(impact, html`<p>${message}</p><small>${pointer}</small>`);
}

function checkRow({ rule, subject, outcome, reason, evidence = [] }: Check): Markup {
  const proof = evidence.map(({ title, text }) => html`<small>${title}</small><pre>${text}</pre>`);
  return row(outcome, html`<p>${rule} <small>${subject}</small></p><p class="fix">${reason}</p>${proof}`);
}

function facts({ target, name, source, protocolVersion, sha256, signature, drift }: Result): Markup {
  const rows = {
    Source: source ?? (name && target),
    Protocol: protocolVersion && `A2A ${protocolVersion}`,
    'SHA-256': sha256 && html`<code>${sha256}</code>`,
    Signature: signature?.message,
    Approval: drift && (drift.length > 0 ? 'It has drifted from the approved card.' : 'It is as approved.'),
  };
  return html`<dl>${Object.entries(rows).map(([term, value]) => value && html`<dt>${term}</dt><dd>${value}</dd>`)}</dl>\n`;
}

function section(result: Result, index: number): Markup {
  const { error, findings, checks, drift, changes } = result;
  const parts = [
    table('Not read', error && [row('error', html`<p>${error.message}</p><p class="fix">${error.hint}</p>`)]),
    table('Changes', changes?.map(changeRow)),
    table('Findings', findings.filter(({ waived }) => !waived).map(findingRow)),
    table('Checks', checks?.map(checkRow)),
    table('Waivers', findings.filter(({ waived }) => waived).map(findingRow)),
    table('Drift from the approved card', drift?.map(changeRow)),
  ].filter(Boolean);
  const nothing = html`<h3 class="pass">${changes ? 'No changes' : 'No findings'}</h3>\n`;
  return html`<h2 id="result-${index}">${result.name || result.target}</h2>
${facts(result)}${parts.length > 0 ? parts : nothing}`;
}

function overview(results: Result[], failOn: Report['failOn']): Markup {
  const rows = results.map((result, index) => {
    const reasons = reasonsOf(summarise({ results: [result], failOn })).join(', ');
    const link = html`<a href="#result-${index}">${result.name || result.target}</a>`;
    return row(passes(result, failOn) ? 'pass' : 'fail', html`${link} <small>${reasons}</small>`);
  });
  return html`<table>\n${rows}</table>\n`;
}

/** One page that needs no other file, runs no script and makes no request. What failed comes first. */
export function toHtml(report: Report): string {
  const { title, createdAt, failOn } = report;
  const summary = summarise(report);
  const results = report.results.toSorted((a, b) => Number(passes(a, failOn)) - Number(passes(b, failOn)));
  const time = new Date(createdAt).toISOString().slice(0, 16).replace('T', ' ');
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
<small>${time} UTC · A2A Loupe ${version}${failOn === 'warning' && ' · Warnings fail too'}</small>
<div class="verdict ${summary.failed ? 'fail' : 'pass'}"><strong>${verdictOf(summary)}</strong><p>${reasonsOf(summary).join(', ')}</p></div>
${results.length > 1 && overview(results, failOn)}${results.map(section)}</main>
</body>
</html>
`.text;
}
