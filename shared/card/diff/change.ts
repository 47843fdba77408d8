import { excerpt } from '../../format';
import { isObject, type JsonObject } from '../../json';
import { parseAddress } from '../../url';
import type { Card } from '../model';

/** Gravest first. */
export const impacts = ['breaking', 'security', 'compatible', 'cosmetic'] as const;
export type Impact = (typeof impacts)[number];

export interface CardChange {
  /** Into the newer card, unless `side` says the older. */
  pointer: string;
  side?: 'before';
  impact: Impact;
  message: string;
}

/** One of the two cards being compared. */
export interface Side {
  json: JsonObject;
  card: Card;
}

export function change(impact: Impact, pointer: string, message: string): CardChange {
  return { pointer, impact, message };
}

/** The loss of something that only the older card can point to. */
export function removal(impact: Impact, pointer: string, message: string): CardChange {
  return { pointer, impact, message, side: 'before' };
}

/** JSON in which the order of keys makes no difference. */
export function stableJson(value: unknown): string | undefined {
  return JSON.stringify(value, (_key, item) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
}

function show(value: unknown): string {
  return excerpt(JSON.stringify(value) ?? 'nothing', 80);
}

/** A change in one plain value, or nothing. `what` starts the sentence. */
export function valueChange(
  impact: Impact,
  pointer: string,
  what: string,
  before: unknown,
  after: unknown,
): CardChange[] {
  if (before === after || stableJson(before) === stableJson(after)) return [];
  if (before === undefined) return [change(impact, pointer, `${what} was added: ${show(after)}.`)];
  if (after === undefined) return [change(impact, pointer, `${what} was removed (it was ${show(before)}).`)];
  const [was, is] = [show(before), show(after)];
  return [change(impact, pointer, was === is ? `${what} changed.` : `${what} changed from ${was} to ${is}.`)];
}

export function missingFrom<Item>(items: Iterable<Item>, others: Iterable<Item>): Item[] {
  const present = new Set(others);
  return [...new Set(items)].filter((item) => !present.has(item));
}

export interface Matched<Item> {
  kept: [Item, Item][];
  removed: Item[];
  added: Item[];
}

/** Pairs items by key. Items that share a key pair in their order. */
export function match<Item>(before: Item[], after: Item[], keyOf: (item: Item) => unknown): Matched<Item> {
  const waiting = new Map<unknown, Item[]>();
  for (const item of after.toReversed()) {
    const key = keyOf(item);
    const queue = waiting.get(key) ?? [];
    queue.push(item);
    waiting.set(key, queue);
  }
  const kept: [Item, Item][] = [];
  const removed: Item[] = [];
  for (const item of before) {
    const partner = waiting.get(keyOf(item))?.pop();
    if (partner === undefined) removed.push(item);
    else kept.push([item, partner]);
  }
  return {
    kept,
    removed,
    added: missingFrom(
      after,
      kept.map(([, partner]) => partner),
    ),
  };
}

export function originOf(url: string): string {
  return parseAddress(url)?.origin ?? url;
}

/** Credentials follow these addresses, so another origin is a matter of security. */
export function addressChange(
  pointer: string,
  what: string,
  before: string | undefined,
  after: string | undefined,
): CardChange[] {
  const moved = after !== undefined && (before === undefined || originOf(before) !== originOf(after));
  return valueChange(moved ? 'security' : 'compatible', pointer, what, before, after);
}
