import { type Edit, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { asArray } from '../json';
import { parseCard, withoutBom } from './parse';
import { type Path, toPointer } from './pointer';
import type { Repair } from './rules/rule';
import { findFaults } from './validate';

/** A finding that can be put right without a decision. Its rule and pointer are the finding's. */
export interface SafeFix {
  rule: string;
  pointer: string;
  label: string;
}

type PlannedFix = SafeFix & { path: Path; repair: Repair };

/** A signed card has none, because any edit would break its signature. */
export function safeFixes(text: string): SafeFix[] {
  return planFixes(text).map(({ rule, pointer, label }) => ({ rule, pointer, label }));
}

/** Applies one safe fix, or all of them, and leaves every other character as it was. */
export function applySafeFixes(text: string, only?: { rule: string; pointer?: string }): string {
  const body = withoutBom(text);
  const fixes = planFixes(body).filter(
    ({ rule, pointer }) => !only || (rule === only.rule && pointer === only.pointer),
  );
  const fixed = applyFixes(body, fixes);
  if (fixed === body) return text;
  const result = text.slice(0, text.length - body.length) + fixed;
  // One fix can uncover another, or have had to wait for its neighbour.
  return only ? result : applySafeFixes(result);
}

function planFixes(text: string): PlannedFix[] {
  const parsed = parseCard(text);
  if (!parsed.ok || asArray(parsed.json.signatures).length > 0) return [];
  return findFaults(parsed.json, text).flatMap(({ rule, fault: { path, fix, repair } }) =>
    repair ? { rule, pointer: toPointer(path), label: fix, path, repair } : [],
  );
}

/** jsonc-parser's `modify` parses the text again for each edit and reformats around it, so edits come from one tree. */
function applyFixes(text: string, fixes: PlannedFix[]): string {
  const root = fixes.length > 0 && parseTree(text);
  if (!root) return text;
  dropShadowedKeys(root);
  const edits = fixes.flatMap((fix) => toEdit(text, root, fix) ?? []).sort((a, b) => a.offset - b.offset);
  let result = '';
  let end = 0;
  for (const { offset, length, content } of edits) {
    if (offset < end) continue;
    result += text.slice(end, offset) + content;
    end = offset + length;
  }
  return result + text.slice(end);
}

/** Of a repeated key, JSON.parse reads the last and the tree finds the first. */
function dropShadowedKeys(node: Node): void {
  const seen = new Set<unknown>();
  for (const child of node.children?.toReversed() ?? []) {
    const key = child.type === 'property' ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) Object.assign(key, { value: undefined });
    seen.add(key?.value);
    dropShadowedKeys(child);
  }
}

function toEdit(text: string, root: Node, { path, repair }: PlannedFix): Edit | undefined {
  const node = findNodeAtLocation(
    root,
    repair.kind === 'add' ? [...path.slice(0, -1), repair.after] : [...path],
  );
  const property = node?.parent;
  if (!node || !property) return undefined;
  switch (repair.kind) {
    case 'set':
      return replace(node, repair.value);
    case 'rename':
      return property.children?.[0] && replace(property.children[0], repair.key);
    case 'remove':
      return remove(property);
    case 'add': {
      const indent = text.slice(text.slice(0, property.offset).trimEnd().length, property.offset);
      return {
        offset: endOf(property),
        length: 0,
        content: `,${indent}${JSON.stringify(path.at(-1))}: ${JSON.stringify(repair.value)}`,
      };
    }
  }
}

function replace({ offset, length }: Node, value: unknown): Edit {
  return { offset, length, content: JSON.stringify(value) };
}

/** A property goes with the comma before it, or else the one after. */
function remove(property: Node): Edit {
  const siblings = property.parent?.children ?? [];
  const index = siblings.indexOf(property);
  const previous = siblings[index - 1];
  const offset = previous ? endOf(previous) : property.offset;
  const end = previous ? endOf(property) : (siblings[index + 1]?.offset ?? endOf(property));
  return { offset, length: end - offset, content: '' };
}

function endOf(node: Node): number {
  return node.offset + node.length;
}
