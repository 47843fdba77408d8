import type { Path } from './pointer';

export interface Position {
  line: number;
  column: number;
}

/** A tree of the paths that are wanted. `line` stays 0 for one that the text lacks. */
interface Target extends Position {
  parent: Target | undefined;
  keys: Map<string, Target> | undefined;
  entries: Target[] | undefined;
}

const codes = {
  quote: 34,
  comma: 44,
  backslash: 92,
  openList: 91,
  closeList: 93,
  openObject: 123,
  closeObject: 125,
  lf: 10,
  cr: 13,
  space: 32,
};

/**
 * Where each path leads in a text that is valid JSON, in one pass that builds no tree: a general parser
 * costs several times the validation itself. A path that leads nowhere gets the place of its nearest parent.
 */
export function locate(text: string, paths: Path[]): Position[] {
  const root = newTarget(undefined);
  const targets = paths.map((path) => path.reduce(childOf, root));
  scan(text, root);
  return targets.map(nearestFound);
}

export function positionAt(text: string, offset: number): Position {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}

function newTarget(parent: Target | undefined): Target {
  return { line: 0, column: 0, parent, keys: undefined, entries: undefined };
}

function childOf(parent: Target, step: string | number): Target {
  if (typeof step === 'number') {
    parent.entries ??= [];
    parent.entries[step] ??= newTarget(parent);
    return parent.entries[step];
  }
  parent.keys ??= new Map();
  const child = parent.keys.get(step) ?? newTarget(parent);
  parent.keys.set(step, child);
  return child;
}

function nearestFound({ line, column, parent }: Target): Position {
  return line === 0 && parent ? nearestFound(parent) : { line, column };
}

function scan(text: string, root: Target): void {
  // The open container: its target, if anything inside is wanted, and its index, which is -1 in an object.
  let parent: Target | undefined;
  let index = -1;
  const outerParents: (Target | undefined)[] = [];
  const outerIndexes: number[] = [];
  let current: Target | undefined = root;
  let atMember = true;
  let line = 1;
  let lineStart = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= codes.space) {
      if (code === codes.lf || (code === codes.cr && text.charCodeAt(at + 1) !== codes.lf)) {
        line++;
        lineStart = at + 1;
      }
      continue;
    }
    const start = at;
    if (code === codes.quote) at = closingQuote(text, at);
    if (code === codes.closeList || code === codes.closeObject) {
      parent = outerParents.pop();
      index = outerIndexes.pop() ?? -1;
      atMember = false;
      continue;
    }
    if (atMember) {
      if (outerParents.length > 0)
        current = index < 0 ? parent?.keys?.get(keyBetween(text, start, at)) : parent?.entries?.[index];
      if (current) {
        current.line = line;
        current.column = start - lineStart + 1;
      }
      atMember = false;
    }
    if (code === codes.openList || code === codes.openObject) {
      outerParents.push(parent);
      outerIndexes.push(index);
      parent = current;
      index = code === codes.openList ? 0 : -1;
      atMember = true;
    } else if (code === codes.comma) {
      if (index >= 0) index++;
      atMember = true;
    }
  }
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(at - backslashes - 1) === codes.backslash) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

function keyBetween(text: string, opening: number, closing: number): string {
  const key = text.slice(opening + 1, closing);
  return key.includes('\\') ? JSON.parse(`"${key}"`) : key;
}
