import { formatCount } from './format';
import { asObject, type JsonObject, nestsDeeperThan, parseJson } from './json';
import { limits } from './limits';
import { fail } from './problem';

/** `subject` opens the sentence: "The agent sent". */
export function refuseDepth(subject: string): never {
  fail('limit', `${subject} JSON nested more than ${limits.jsonDepth} levels deep, which is the limit.`);
}

/** Whatever passes may be walked, copied and printed by recursion. */
export function checkDepth(subject: string, json: unknown): void {
  if (nestsDeeperThan(json, limits.jsonDepth)) refuseDepth(subject);
}

/** Parsed, `{}` takes thirty times its length, so a text within the size limit could still fill the memory. */
export function checkBreadth(subject: string, text: string): void {
  if (text.length <= 2 * limits.jsonContainers) return;
  let containers = 0;
  let isInString = false;
  for (let at = 0; at < text.length && containers <= limits.jsonContainers; at++) {
    const character = text[at];
    if (character === '\\') at++;
    else if (character === '"') isInString = !isInString;
    else if (!isInString && (character === '{' || character === '[')) containers++;
  }
  if (containers <= limits.jsonContainers) return;
  const most = formatCount(limits.jsonContainers);
  fail('limit', `${subject} JSON with more than ${most} objects and arrays, which is the limit.`);
}

/** Nothing for a text that is no JSON object. One past the depth limit is as good as none. */
export function parseObject(text: string): JsonObject | undefined {
  const json = parseJson(text);
  return nestsDeeperThan(json, limits.jsonDepth) ? undefined : asObject(json);
}
