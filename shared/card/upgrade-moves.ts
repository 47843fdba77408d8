import { isObject, type JsonObject } from '../json';
import { type Path, toPointer } from './pointer';
import type { FieldType, Shape } from './schema';
import { keyOf } from './spelling';

/** One step of an upgrade. `from` points into the old card and `to` into the new one. */
export interface Move {
  from?: string;
  to?: string;
  message: string;
}

export function without(object: JsonObject, ...keys: string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

/** A copy with the specification's fields in camelCase, and without those that are null. */
export function respell(object: JsonObject, shape: Shape, path: Path, moves: Move[]): JsonObject {
  const entries = Object.entries(object).flatMap(([key, value]) => {
    const field = shape.byKey.get(key);
    if (!field || keyOf(object, field.name) !== key) return [[key, value]];
    if (value === null) {
      moves.push({ from: toPointer([...path, key]), message: `Dropped "${key}", which was null.` });
      return [];
    }
    if (key !== field.name) {
      moves.push({
        from: toPointer([...path, key]),
        to: toPointer([...path, field.name]),
        message: `Renamed "${key}" to "${field.name}".`,
      });
    }
    return [[field.name, respellValue(value, field.type, [...path, key], moves)]];
  });
  return Object.fromEntries(entries);
}

function respellValue(value: unknown, type: FieldType, path: Path, moves: Move[]): unknown {
  if (typeof type === 'string') return value;
  if ('list' in type)
    return Array.isArray(value)
      ? value.map((item, index) => respellValue(item, type.list, [...path, index], moves))
      : value;
  if (!isObject(value)) return value;
  if ('fields' in type) return respell(value, type, path, moves);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, respellValue(item, type.map, [...path, key], moves)]),
  );
}
