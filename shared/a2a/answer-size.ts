import { formatBytes, formatCount } from '../format';
import { limits } from '../limits';
import { fail } from '../problem';

const containerBytes = 64;
const slotBytes = 8;

/** About what a value takes, in memory or saved as JSON, whichever is more. */
export function weigh(value: unknown): number {
  if (typeof value === 'string') return JSON.stringify(value).length - 2;
  if (typeof value !== 'object' || value === null) return 0;
  let bytes = containerBytes;
  if (Array.isArray(value)) for (const item of value) bytes += slotBytes + weigh(item);
  else for (const [key, item] of Object.entries(value)) bytes += slotBytes + key.length + weigh(item);
  return bytes;
}

function refuse(limit: string): never {
  fail('limit', `The answer is past the limit of ${limit}.`, 'What had arrived is kept.');
}

export function checkAnswerBytes(bytes: number): void {
  if (bytes > limits.answerBytes) refuse(formatBytes(limits.answerBytes));
}

export function checkAnswerCount(count: number, limit: number, of: string): void {
  if (count > limit) refuse(`${formatCount(limit)} ${of}`);
}
