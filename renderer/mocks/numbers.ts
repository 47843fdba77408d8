import { fail } from '#shared/problem';

/** Nothing for a blank field. `what` names the field in a message. */
export function readWhole(text: string, what: string): number | undefined {
  if (text.trim() === '') return undefined;
  return /^\s*-?\d+\s*$/.test(text) ? Number(text) : fail('invalid-input', `${what} must be a whole number.`);
}
