import type { Faults } from '#shared/api/mocks';
import { fail } from '#shared/problem';

export const faultHelp = 'delay=MS, cut=EVENTS, error=CODE, auth or path=/PREFIX';

const kinds = new Map<string, (value: string | undefined) => Faults>([
  ['delay', (value = '1000') => ({ delayMs: Number(value) })],
  ['cut', (value = '2') => ({ cutAfter: Number(value) })],
  ['error', (value = '-32603') => ({ error: Number(value) })],
  ['auth', () => ({ auth: true })],
  ['path', (value = '/app') => ({ contextPath: value })],
]);

/** Applies one of `delay=500`, `delay=off` and `off`. The settings' schema judges the values. */
export function withFault(faults: Faults, text: string): Faults {
  const [, name = '', value] = /^([^=\s]*)(?:[=\s]+(.+))?$/.exec(text.trim()) ?? [];
  if (name.toLowerCase() === 'off') return {};
  const kind =
    kinds.get(name.toLowerCase()) ?? fail('invalid-input', `"${text}" is not a fault.`, `Give ${faultHelp}.`);
  const change = kind(value);
  if (value?.toLowerCase() === 'off') {
    return Object.fromEntries(Object.entries(faults).filter(([key]) => !(key in change)));
  }
  if (Object.values(change).some(Number.isNaN))
    fail('invalid-input', `The fault ${name} takes a number, not "${value}".`);
  return { ...faults, ...change };
}
