import { excerpt } from '../format';
import type { JsonObject } from '../json';

// Only ever holds the specification's names, so it stays small.
const snakeNames = new Map<string, string>();

export function snakeCase(name: string): string {
  const known = snakeNames.get(name);
  if (known) return known;
  const snake = name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  snakeNames.set(name, snake);
  return snake;
}

/** The key under which an object holds one of the specification's fields: Python servers often write snake_case. */
export function keyOf(object: JsonObject, name: string): string {
  if (object[name] != null) return name;
  const snake = snakeCase(name);
  return object[snake] == null ? name : snake;
}

/** A field in either spelling. Null reads as absent. */
export function field(object: JsonObject | undefined, name: string): unknown {
  return object?.[name] ?? object?.[snakeCase(name)] ?? undefined;
}

/** A name without its case and punctuation, so that `JSON-RPC` and `jsonrpc` are one. */
export function squash(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, '');
}

/** A switch, also where the card wrote it as text, such as "True". */
export function isOn(value: unknown): boolean {
  return value === true || (typeof value === 'string' && value.toLowerCase() === 'true');
}

/** A list of texts, also where the card wrote a lone text. */
export function textList(value: unknown): string[] {
  if (typeof value === 'string') return value ? [value] : [];
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}

/** A card's own words inside a message: quoted, on one line and short. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 120 ? excerpt(text) : text);
}
