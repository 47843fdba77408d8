import { parse } from 'csv-parse/sync';
import { excerpt } from '#shared/format';
import { asObject, asString, type JsonObject } from '#shared/json';
import { fail, messageOf, type Problem } from '#shared/problem';
import { hasScheme, parseAddress } from '#shared/url';

/** One entry of a list. */
export interface Listed {
  target: string;
  /** Why it is no address, path or host. It may still be a saved agent's name. */
  problem?: Problem;
  /** A registry's word, which is never taken for a file of this machine. */
  remote?: boolean;
}

interface Line {
  number: number;
  text: string;
}

const delimiters = ['\t', ';', ','];
const listHint = 'Give one URL a line, or a table with a column named "url".';

/** The names of a column of addresses, the surest first. */
const columnNames = [
  /^(agent)?card(url|address)s?$/,
  /^(agent|base)?(url|uri)s?$/,
  /^(agent)?(address|target|endpoint|link|host)(e?s)?$/,
];

/** Reads a list of targets: one a line, a table with a column of them, or JSON such as that of `nacos scan`. */
export function readTargetList(source: string, text: string): Listed[] {
  if (text.includes('\0'))
    refuse(source, 'holds NUL bytes, as UTF-16 text and workbooks do.', 'Save it as CSV in UTF-8.');
  if (text.startsWith('{\\rtf')) refuse(source, 'was saved as rich text.', 'Save it as plain text.');
  // Invisible characters and a Markdown fence come along when a list is copied from a page.
  const body = text.replace(/[\u200B\uFEFF]|^```\w*$/gm, '');
  const listed = /^\s*(\{|\[\s*["{\]])/.test(body) ? readJson(source, body) : readText(source, body);
  return listed.length > 0 ? listed : refuse(source, 'lists no target.');
}

function refuse(source: string, cause: string, hint = listHint): never {
  fail('invalid-input', `${source} ${cause}`, hint);
}

function unusable(target: string, message: string): Listed {
  return { target, problem: { code: 'invalid-input', message, hint: listHint } };
}

function readJson(source: string, text: string): Listed[] {
  const hint = 'Give a list of URLs, or {"agents": [{"name": "…", "url": "…"}]}.';
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    refuse(source, `is not valid JSON: ${messageOf(error)}.`, hint);
  }
  const failure = asString(asObject(asObject(json)?.error)?.message);
  if (failure)
    refuse(source, `holds a failure, so its list is not whole: ${failure}`, 'Make the list again.');
  const entries = asObject(json)?.agents ?? json;
  if (!Array.isArray(entries)) refuse(source, 'is JSON, but not a list of agents.', hint);
  return entries.map((entry, index) => {
    const agent: JsonObject = asObject(entry) ?? { url: entry };
    const url = asString(agent.url)?.trim();
    if (url) return { target: url, remote: true };
    const cause = asString(agent.error) ?? asString(asObject(agent.error)?.message) ?? '';
    const message = `${source} gives no URL for this agent. ${cause}`.trim();
    return { target: asString(agent.name) ?? `Entry ${index + 1}`, problem: { code: 'no-card', message } };
  });
}

/** Stricter than an address that is typed alone, where any word may be a host: here a word may be a title. */
function isTarget(text: string): boolean {
  if (hasScheme(text) || /\.json$/i.test(text)) return true;
  if (/^[\d.,\s/-]*$/.test(text) && !/^\d+(\.\d+){3}(\/|$)/.test(text)) return false;
  if (/\s|^[^:]*@/.test(text)) return false;
  return (
    /^localhost\b|^[^/]*[\w\]]:\d|^[^/]*\w\.\w\w|^\d+(\.\d+){3}/i.test(text) &&
    parseAddress(text) !== undefined
  );
}

function rowsOf(source: string, text: string, delimiter: string): { cells: string[]; line: number }[] {
  const rows: { cells: string[]; line: number }[] = [];
  try {
    parse(text, {
      delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== '\t',
      on_record: (cells: string[], { lines }) =>
        void rows.push({ cells: cells.map((cell) => cell.trim()), line: lines }),
    });
  } catch (error) {
    refuse(source, `cannot be read as a table. ${messageOf(error)}.`);
  }
  return rows;
}

function columnOf(cells: string[]): number | undefined {
  const names = cells.map((cell) => cell.toLowerCase().replace(/[^a-z]/g, ''));
  return columnNames
    .map((pattern) => names.findIndex((name) => pattern.test(name)))
    .find((index) => index >= 0);
}

function readText(source: string, text: string): Listed[] {
  const lines = text.split(/\r\n?|\n/).map((line, index) => ({ number: index + 1, text: line }));
  // Whatever stands above the header is a title, unless it holds an address.
  for (const line of lines.slice(0, 50)) {
    if (line.text.includes('://') && !line.text.startsWith('#')) break;
    const delimiter = delimiters.find((each) => line.text.includes(each)) ?? '\t';
    const cells = line.text.split(delimiter);
    const column = columnOf(cells);
    if (column === undefined || cells.some((cell) => isTarget(cell.trim()))) continue;
    const below = lines.slice(line.number);
    return cells.length === 1
      ? readLines(source, below)
      : readTable(source, below, delimiter, column, cells.length);
  }
  return readLines(source, lines);
}

function readTable(
  source: string,
  lines: Line[],
  delimiter: string,
  column: number,
  width: number,
): Listed[] {
  const skipped = (lines[0]?.number ?? 1) - 1;
  const text = '\n'.repeat(skipped) + lines.map((line) => line.text).join('\n');
  return rowsOf(source, text, delimiter).flatMap(({ cells, line }) => {
    const target = cells[column] ?? '';
    const filled = cells.filter(Boolean);
    const isComment = filled.length === 1 && filled[0]?.startsWith('#');
    if (filled.length === 0 || isComment || columnOf([target]) === 0) return [];
    if (cells.slice(width).some(Boolean)) {
      refuse(
        source,
        `has more cells on line ${line} than in its header.`,
        `Put a cell that holds "${delimiter}" in double quotes.`,
      );
    }
    if (isTarget(target)) return { target };
    return unusable(
      target || `Line ${line}`,
      `Line ${line} of ${source} has no address in its column of addresses.`,
    );
  });
}

function readLines(source: string, lines: Line[]): Listed[] {
  return lines.flatMap(({ number, text }) => {
    const line = text
      .replace(/(^|\s)#.*/, '')
      .trim()
      .replace(/^([-*•]|\d+[.)])\s+|[\s,;]+$/g, '');
    if (line === '' || /^sep=.?$/i.test(line)) return [];
    const place = `line ${number}`;
    const delimiter = delimiters.find((each) => line.includes(each));
    const cells = delimiter || line.includes('"') ? cellsOf(`${source}, ${place},`, line, delimiter) : [line];
    const targets = cells.map(unwrap).filter(isTarget);
    const [first] = targets;
    if (first === undefined) {
      return unusable(line, `Line ${number} of ${source}, "${excerpt(line, 60)}", is not an address.`);
    }
    if (targets.length === cells.length) return targets.map((target) => ({ target }));
    if (targets.length > 1) refuse(source, `has several addresses on ${place}, and no header.`);
    // In "https://host/card?ids=1,2" the comma may belong to the address or end it.
    if (
      delimiter !== '\t' &&
      line.startsWith(first) &&
      /^(\w+:\/\/)?[^/]+\/\S*$/.test(line) &&
      /[^/]\/[^/]|\?/.test(first)
    ) {
      refuse(
        source,
        `has a "${delimiter}" on ${place}, which may be part of the address or may end it.`,
        'Put the address in double quotes, or add a header with a column named "url".',
      );
    }
    return { target: first };
  });
}

function cellsOf(source: string, line: string, delimiter = ','): string[] {
  return rowsOf(source, line, delimiter).flatMap(({ cells }) => cells.filter(Boolean));
}

/** Without the brackets or the quotes that mail and word processors put around an address. */
function unwrap(cell: string): string {
  return cell.replace(/^[<'“‘](.*)[>'”’]$/, '$1');
}
