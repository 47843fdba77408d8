import type { Finding } from '#shared/finding';
import { isUnreachable, type Problem } from '#shared/problem';

export const exitCodes = { done: 0, no: 1, usage: 2, unreachable: 3 } as const;

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what must not reach a terminal
const controls = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Text from an agent, unable to move the cursor, set colours or reorder a line. */
function inert(text: string): string {
  return text.replace(controls, (control) => (control === '\r' ? '' : '\uFFFD'));
}

/** Results go to standard output. As bytes, what a slow reader has yet to take lies outside the heap. */
export function print(text: string): void {
  process.stdout.write(Buffer.from(inert(text)));
}

/** Progress and errors go to standard error. */
export function tell(line: string): void {
  process.stderr.write(`${inert(line)}\n`);
}

/** A counter on one line of a terminal, which the last step erases. */
export function tellProgress(done: number, total: number): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${done < total ? `${done} of ${total}\r` : ''}`);
}

/** Exact, since JSON can escape the controls that `JSON.stringify` leaves alone. */
export function printJson(value: unknown): void {
  const escaped = (control: string) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;
  process.stdout.write(`${JSON.stringify(value, null, 2).replace(controls, escaped)}\n`);
}

export function findingLines({ level, rule, message, line, column, count, fix, waived }: Finding): string {
  const place = line === undefined ? '' : ` at ${line}:${column}`;
  const times = count ? ` (${count} times)` : '';
  const next = waived ? `Waived: ${waived}` : fix;
  return `${level} ${rule}${place}: ${message}${times}${next ? `\n  ${next}` : ''}`;
}

export function exitCodeOf(problem: Problem): number {
  if (problem.code === 'invalid-input') return exitCodes.usage;
  return isUnreachable(problem) || problem.code === 'file' ? exitCodes.unreachable : exitCodes.no;
}

/** An address as one word for a shell. */
export function quotedUrl(url: string): string {
  return `'${url.replaceAll("'", '%27')}'`;
}

/** A remedy is a button in the window, and options here. `urlOption` is what goes before its address. */
export function hintOf(
  { hint, cliHint = hint, remedies = [] }: Partial<Problem>,
  urlOption = '--endpoint',
): string | undefined {
  const options = remedies.map(
    ({ label, endpoint: { url, binding, version } }) =>
      `${label}: ${urlOption} ${quotedUrl(url)} --binding ${binding} --protocol ${version}`,
  );
  return [cliHint, ...options].filter(Boolean).join('\n') || undefined;
}

export function errorJson(problem: Problem): Pick<Problem, 'code' | 'message' | 'reason' | 'hint'> {
  return { code: problem.code, message: problem.message, reason: problem.reason, hint: hintOf(problem) };
}

/** `arrived` is what the command had before it failed. */
export function reportFailure(
  problem: Problem,
  { json, arrived }: { json?: boolean; arrived?: object },
): void {
  const error = errorJson(problem);
  if (json) printJson({ ...arrived, error });
  else tell([`error: ${error.message}`, error.hint].filter(Boolean).join('\n'));
  process.exitCode = exitCodeOf(problem);
}
