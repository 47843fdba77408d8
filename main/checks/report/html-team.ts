import { excerpt, formatDuration } from '#shared/format';
import { row, table } from './html-parts';
import { markup as html, type Markup } from './markup';
import type { TeamResult } from './model';

const hopTextLength = 300;
const resultLength = 20_000;

function hopRow(
  { outcome, subject, reason, url, ms, text }: TeamResult['hops'][number],
  index: number,
): Markup {
  const facts = [ms !== undefined && formatDuration(ms), url].filter(Boolean).join(' · ');
  const said = reason ?? excerpt(text, hopTextLength);
  return row(
    outcome,
    html`<p><b>${index + 1}. ${subject}</b> <small>${facts}</small></p><p class="fix">${said}</p>`,
  );
}

/** Each hop in the order that it began, and what the team made of them. */
export function teamRun({ hops, text }: TeamResult): Markup {
  const shown = text.length > resultLength ? `${text.slice(0, resultLength)}…` : text;
  return html`${table('Hops', hops.map(hopRow))}${text && html`<h3>Result</h3>\n<pre>${shown}</pre>\n`}`;
}
