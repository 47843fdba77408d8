import { fail } from '#shared/problem';
import { readJsonObject } from '../ui/json-text';

export type Row = [name: string, value: string];

/** Headers as they are being typed. */
export type HeadersForm = { mode: 'rows'; rows: Row[] } | { mode: 'json'; json: string };

export const blankHeaders: HeadersForm = { mode: 'rows', rows: [] };

function rowsOf(form: HeadersForm): Row[] | undefined {
  if (form.mode === 'rows') {
    const rows = form.rows.filter((row) => row.join('').trim() !== '');
    return rows.length > 0 ? rows : undefined;
  }
  const object = readJsonObject(form.json, 'The text of the headers');
  if (!object) return undefined;
  return Object.entries(object).map(([name, value]) => {
    if (typeof value === 'object')
      fail('invalid-input', `The value of the header ${name} is not text.`, 'Put it in quotes.');
    return [name, String(value)];
  });
}

/** A blank form gives nothing, which keeps the saved headers. `{}` clears them. */
export function readHeaders(form: HeadersForm): Record<string, string> | undefined {
  const rows = rowsOf(form)?.map(([name, value]): Row => [name.trim().replace(/:$/, ''), value.trim()]);
  const seen = new Set<string>();
  for (const [name] of rows ?? []) {
    if (name === '')
      fail('invalid-input', 'A header has a value but no name.', 'Name it, or remove its row.');
    if (seen.has(name.toLowerCase()))
      fail('invalid-input', `The header ${name} is given twice.`, 'Remove one of them.');
    seen.add(name.toLowerCase());
  }
  return rows && Object.fromEntries(rows);
}

/** The same headers, written the other way. */
export function switchMode(form: HeadersForm): HeadersForm {
  const headers = readHeaders(form);
  if (form.mode === 'json') return { mode: 'rows', rows: Object.entries(headers ?? {}) };
  return { mode: 'json', json: headers ? JSON.stringify(headers, null, 2) : '' };
}

export function isBlank(form: HeadersForm): boolean {
  return (form.mode === 'json' ? form.json : form.rows.flat().join('')).trim() === '';
}
