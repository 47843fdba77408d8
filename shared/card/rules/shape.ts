import { asString, isObject, type JsonObject } from '../../json';
import { kindOf } from '../parse';
import type { Path } from '../pointer';
import { type Field, type FieldType, isOfKind, type Shape } from '../schema';
import { field as fieldValue, isOn, quote, squash } from '../spelling';
import type { Repair, ShapeFault, Standard } from './rule';

/** Walks an object beside its shape. Each cause gives one fault: nothing is said about the inside of a wrong value. */
export function checkShape(object: JsonObject, shape: Shape, path: Path, standard: Standard): ShapeFault[] {
  const { version, hybrid, maybe01 } = standard;
  const walk: Walk = { version, hybrid, maybe01, path: [...path], faults: [] };
  checkObject(walk, object, shape);
  return walk.faults;
}

interface Walk extends Standard {
  /** Changed in place, and copied only for a fault. */
  path: (string | number)[];
  faults: ShapeFault[];
}

function report(walk: Walk, { kind, level, message, fix, repair }: Omit<ShapeFault, 'path'>): void {
  walk.faults.push({ path: walk.path.slice(), kind, level, message, fix, repair });
}

function checkObject(walk: Walk, object: JsonObject, shape: Shape): void {
  // Keys that were written in place of a missing field, and so are reported with it.
  let standIns: string[] | undefined;
  for (const field of shape.fields) {
    if (!isRequired(field, walk) || fieldValue(object, field.name) !== undefined) continue;
    const standIn = findStandIn(object, shape, field);
    if (standIn) standIns = [...(standIns ?? []), standIn];
    walk.path.push(field.name);
    reportMissing(walk, shape, field, standIn);
    walk.path.pop();
  }
  for (const key of Object.keys(object)) {
    if (standIns?.includes(key)) continue;
    walk.path.push(key);
    checkMember(walk, object, key, shape);
    walk.path.pop();
  }
}

function isRequired(field: Field, { version }: Standard): boolean {
  return field.required.includes(version) && field.versions.includes(version);
}

function findStandIn(object: JsonObject, shape: Shape, field: Field): string | undefined {
  if (field.counterpart && object[field.counterpart] != null) return field.counterpart;
  const wanted = field.name.toLowerCase();
  return Object.keys(object).find((key) => !shape.byKey.has(key) && squash(key) === wanted);
}

function reportMissing(walk: Walk, shape: Shape, field: Field, standIn: string | undefined): void {
  const { name, type } = field;
  const excused = walk.maybe01 && !field.required.includes('0.1');
  // ProtoJSON leaves an empty map out, so the official SDKs do too.
  const droppedMap = walk.version === '1.0' && typeof type === 'object' && 'map' in type;
  const since = excused ? 'every version after 0.1' : `A2A ${walk.version}`;
  report(walk, {
    kind: 'missing',
    level: excused || droppedMap ? 'warning' : undefined,
    message: `The ${shape.label} has no "${name}", which ${since} requires.`,
    fix: standIn
      ? `Write "${name}", as ${describe(type)}, in place of ${quote(standIn)}.`
      : `Add "${name}", as ${describe(type)}.`,
  });
}

function checkMember(walk: Walk, object: JsonObject, key: string, shape: Shape): void {
  const field = shape.byKey.get(key);
  const value = object[key];
  if (!field || (key !== field.name && Object.hasOwn(object, field.name))) {
    reportUnknown(walk, key, shape);
  } else if (field.versions.includes(walk.version)) {
    checkField(walk, key, value, field);
  } else if (walk.hybrid && field.versions.includes('1.0')) {
    // Only 1.0 clients read this part, so it cannot make the older card wrong.
    const inner: Walk = { version: '1.0', path: walk.path, faults: [] };
    checkField(inner, key, value, field);
    for (const fault of inner.faults) walk.faults.push({ ...fault, level: fault.level ?? 'warning' });
  } else {
    reportOtherVersion(walk, key, field);
  }
}

function reportUnknown(walk: Walk, key: string, shape: Shape): void {
  if (shape.closed) {
    const message = `A ${shape.label} cannot hold ${quote(key)}, so clients read it as empty.`;
    report(walk, { kind: 'type', message, fix: `Write it as ${shape.closed}.` });
    return;
  }
  const squashed = squash(key);
  const meant = shape.fields.find(
    ({ name }) => name.length === squashed.length && name.toLowerCase() === squashed,
  );
  const replacement = meant?.name ?? (shape.label === 'card' ? habits.get(key) : undefined);
  report(walk, {
    kind: 'foreign',
    level: 'info',
    message: `${quote(key)} is not an A2A field of the ${shape.label}, so clients ignore it.`,
    fix: replacement ? `Use "${replacement}".` : 'Remove it, or move it into the "params" of an extension.',
  });
}

/** Fields that no version has but many cards do. */
const habits = new Map([
  ['endpoints', 'supportedInterfaces'],
  ['interfaces', 'supportedInterfaces'],
  ['protocolVersions', 'supportedInterfaces'],
  ['extensions', 'capabilities.extensions'],
  ['supportsExtendedAgentCard', 'capabilities.extendedAgentCard'],
  ['documentation', 'documentationUrl'],
  ['logo', 'iconUrl'],
]);

function reportOtherVersion(walk: Walk, key: string, field: Field): void {
  report(walk, {
    kind: 'foreign',
    level: 'info',
    message: `"${key}" belongs to A2A ${field.versions.toReversed().join(', ')}, so ${walk.version} clients ignore it.`,
    fix: field.counterpart
      ? `Use "${field.counterpart}".`
      : 'Remove it, unless clients of that version read this card.',
  });
}

function checkField(walk: Walk, key: string, value: unknown, field: Field): void {
  const required = isRequired(field, walk);
  if (value === null) {
    if (!required) reportNull(walk, key);
    return;
  }
  if (key !== field.name) {
    report(walk, {
      kind: 'type',
      message: `"${key}" is in snake_case, but JSON field names must be camelCase.`,
      fix: `Rename it to "${field.name}".`,
      repair: { kind: 'rename', key: field.name },
    });
  }
  if (required) checkFilled(walk, value, field);
  checkValue(walk, value, field.type);
}

function reportNull(walk: Walk, key: string): void {
  // ProtoJSON and the 0.1 text read null as absent; the 0.2 and 0.3 schemas refuse it.
  const tolerated = walk.version === '1.0' || walk.version === '0.1' || walk.maybe01;
  report(walk, {
    kind: 'type',
    level: tolerated ? 'info' : undefined,
    message: `"${key}" is null, which strict clients refuse.`,
    fix: 'Leave the field out.',
    repair: { kind: 'remove' },
  });
}

function checkFilled(walk: Walk, value: unknown, { name, type }: Field): void {
  if (!isOfKind(value, type)) return;
  // §8.4.1 shows a card with an empty description and no skills.
  if (typeof value === 'string' && name !== 'description' && value.trim() === '') {
    report(walk, {
      kind: type === 'address' ? 'empty-address' : 'missing',
      level: type === 'address' || walk.version === '1.0' ? undefined : 'warning',
      message: `"${name}" is required, but is empty.`,
      fix: 'Give it a value.',
    });
  } else if (Array.isArray(value) && value.length === 0 && walk.version === '1.0') {
    report(walk, {
      kind: 'empty-list',
      level: name === 'skills' ? 'warning' : undefined,
      message: `"${name}" is required, but has no entry.`,
      fix: 'Add at least one entry.',
    });
  }
}

function checkValue(walk: Walk, value: unknown, type: FieldType): void {
  if (!isOfKind(value, type)) {
    reportType(walk, value, type);
    return;
  }
  if (typeof type === 'string') return;
  if ('list' in type) {
    if (Array.isArray(value))
      for (let index = 0; index < value.length; index++) checkChild(walk, index, value[index], type.list);
  } else if (isObject(value)) {
    if ('map' in type) for (const key of Object.keys(value)) checkChild(walk, key, value[key], type.map);
    else if (!type.checkedApart) checkObject(walk, value, type);
  }
}

function checkChild(walk: Walk, step: string | number, value: unknown, type: FieldType): void {
  walk.path.push(step);
  checkValue(walk, value, type);
  walk.path.pop();
}

function reportType(walk: Walk, value: unknown, type: FieldType): void {
  const name = quote(String(walk.path.findLast((step) => typeof step === 'string')));
  const subject = typeof walk.path.at(-1) === 'number' ? `An entry of ${name}` : name;
  report(walk, {
    kind: 'type',
    message: `${subject} must be ${describe(type)}, not ${kindOf(value)}.`,
    fix: `Write it as ${describe(type)}.`,
    repair: convert(value, type),
  });
}

function convert(value: unknown, type: FieldType): Repair | undefined {
  if (type === 'boolean' && /^(true|false)$/i.test(asString(value) ?? ''))
    return { kind: 'set', value: isOn(value) };
  if (isStringList(type) && asString(value)) return { kind: 'set', value: [value] };
  return undefined;
}

function isStringList(type: FieldType): boolean {
  return typeof type === 'object' && 'list' in type && type.list === 'string';
}

function describe(type: FieldType): string {
  if (type === 'string') return 'a string';
  if (type === 'address') return 'a URL';
  if (type === 'boolean') return 'true or false';
  if (isStringList(type)) return 'a list of strings';
  return typeof type === 'object' && 'list' in type ? 'a list of objects' : 'an object';
}
