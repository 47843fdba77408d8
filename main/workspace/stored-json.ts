import { isObject } from '#shared/json';
import { Damage } from './damage';

/**
 * The members that readers of a stored value rely on, by example: `{ parts: [{ kind: '' }] }`. A name that
 * ends in `?` may be absent.
 */
export type Shape = string | number | Shape[] | { [name: string]: Shape };

function fits(value: unknown, shape: Shape): boolean {
  if (Array.isArray(shape)) {
    const [item] = shape;
    return Array.isArray(value) && (item === undefined || value.every((each) => fits(each, item)));
  }
  if (typeof shape !== 'object') return typeof value === typeof shape;
  if (!isObject(value)) return false;
  return Object.entries(shape).every(([name, member]) => {
    if (!name.endsWith('?')) return fits(value[name], member);
    const given = value[name.slice(0, -1)];
    return given === undefined || fits(given, member);
  });
}

/** Anyone may have edited the file, so a value that we would not have written is damage, not our fault. */
export function readStored<Value>(text: string, shape?: Shape): Value {
  try {
    const value = JSON.parse(text);
    if (shape === undefined ? typeof value === 'object' && value !== null : fits(value, shape)) return value;
  } catch {
    // Refused below.
  }
  throw new Damage();
}

export const problemShape: Shape = { code: '', message: '' };
export const findingsShape: Shape = [{ rule: '', level: '', message: '' }];
export const endpointShape: Shape = { url: '', binding: '', version: '' };
