import { type Node, parseTree } from 'jsonc-parser';
import { fromPointer } from '#shared/card/pointer';

function childOf(node: Node, key: string): Node | undefined {
  if (node.type === 'array') return node.children?.[Number(key)];
  // Of repeated keys the last one counts, as it does for JSON.parse.
  return node.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}

/** Where a JSON Pointer leads in the text, with its key. What is missing leads to its nearest parent. */
export function locate(text: string, pointer: string): { from: number; to: number } | undefined {
  let node = parseTree(text);
  if (!node) return undefined;
  for (const step of fromPointer(pointer)) {
    const child = childOf(node, step);
    if (!child) break;
    node = child;
  }
  const { offset, length } = node.parent?.type === 'property' ? node.parent : node;
  return { from: offset, to: offset + length };
}
