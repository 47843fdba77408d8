/** The keys and indexes that lead to a value. Unlike a JSON Pointer, it tells an index from a key. */
export type Path = readonly (string | number)[];

export function toPointer(path: Path): string {
  let pointer = '';
  for (const step of path) {
    const needsEscape = typeof step === 'string' && (step.includes('/') || step.includes('~'));
    pointer += `/${needsEscape ? step.replaceAll('~', '~0').replaceAll('/', '~1') : step}`;
  }
  return pointer;
}

export function fromPointer(pointer: string): string[] {
  const steps = pointer.split('/').slice(1);
  return steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function valueAt(json: unknown, path: Path): unknown {
  let value = json;
  for (const step of path)
    value = typeof value === 'object' && value !== null ? Reflect.get(value, step) : undefined;
  return value;
}
