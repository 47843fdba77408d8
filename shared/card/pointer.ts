/** The keys and indexes that lead to a value. Unlike a JSON Pointer, it tells an index from a key. */
export type Path = readonly (string | number)[];

export function toPointer(path: Path): string {
  return path.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

export function valueAt(json: unknown, path: Path): unknown {
  let value = json;
  for (const step of path)
    value = typeof value === 'object' && value !== null ? Reflect.get(value, step) : undefined;
  return value;
}
