import type { Turn } from '../api/chat';
import { isObject } from '../json';
import { textOf } from './model';
import { answerOf } from './reply';

const aspects = ['outcome', 'answer', 'findings'] as const;
export type Aspect = (typeof aspects)[number];

const uuids = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi;
const timestamps = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)?/g;
/** A shorter id would also match ordinary words and numbers. */
const shortestId = 6;

/** Protobuf does not keep the order of an object's keys. */
function sortKeys(_key: string, value: unknown): unknown {
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
}

/** The content alone: not how it was chunked, nor file names, which the 0.3 proto cannot carry. */
function answerKey({ reply, message }: Turn): string {
  const outputs = answerOf(reply);
  const content = outputs.map(({ parts }) => [
    textOf(parts),
    parts.flatMap((part) => (part.kind === 'data' ? [part.data] : [])),
    parts.flatMap((part) => (part.kind === 'file' ? [[part.base64, part.url]] : [])),
  ]);
  let key = JSON.stringify(content, sortKeys);
  for (const id of [reply.taskId, reply.contextId, message.messageId]) {
    if (id && id.length >= shortestId) key = key.replaceAll(id, '<id>');
  }
  return key.replace(uuids, '<id>').replace(timestamps, '<time>');
}

const keyOf: Record<Aspect, (turn: Turn) => string> = {
  outcome: ({ phase, reply }) => `${phase} ${reply.state}`,
  answer: answerKey,
  findings: ({ findings }) => [...new Set(findings.map(({ rule }) => rule))].sort().join(),
};

/** For each turn, where it departs from what most of them have. A tie goes to the earliest. */
export function differencesOf(turns: Turn[]): Aspect[][] {
  const differences = turns.map((): Aspect[] => []);
  for (const aspect of aspects) {
    const keys = turns.map((turn) => (turn.phase === 'running' ? undefined : keyOf[aspect](turn)));
    const votes = (key: string) => keys.filter((other) => other === key).length;
    const [usual] = keys.filter((key) => key !== undefined).sort((a, b) => votes(b) - votes(a));
    for (const [index, key] of keys.entries()) {
      if (key !== undefined && key !== usual) differences[index]?.push(aspect);
    }
  }
  return differences;
}
