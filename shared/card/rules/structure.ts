import { asArray } from '../../json';
import { valueAt } from '../pointer';
import { allVersions, only10 } from '../schema';
import type { Fault, Rule, ShapeFault, Subject } from './rule';

export function shapeFaultsOf(subject: Subject, kind: ShapeFault['kind']): Fault[] {
  return subject.shapeFaults.filter((fault) => fault.kind === kind);
}

export const cardJson: Rule = {
  id: 'card-json',
  level: 'error',
  spec: '§14.3',
  versions: allVersions,
  summary: 'The body is one JSON object. A character that was lost in decoding it as UTF-8 is a warning.',
  // A card that does not parse never gets here: validate.ts reports it under this rule.
  check: ({ json, text }) => (text.includes('\uFFFD') ? findLostCharacter(json, []) : []),
};

function findLostCharacter(value: unknown, path: Fault['path']): Fault[] {
  if (typeof value === 'string' && value.includes('\uFFFD')) {
    const message =
      'This text has lost a character (\uFFFD), most likely because the card was not saved as UTF-8.';
    return [{ path, level: 'warning', message, fix: 'Save the card as UTF-8.' }];
  }
  if (typeof value !== 'object' || value === null) return [];
  for (const [step, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const faults = findLostCharacter(child, [...path, step]);
    if (faults.length > 0) return faults;
  }
  return [];
}

export const cardRequired: Rule = {
  id: 'card-required',
  level: 'error',
  spec: '§4.4.1, §5.7',
  olderSpec: '0.3§5.5',
  versions: allVersions,
  summary:
    'Required fields are present at every depth. A card that names no version, and so may be 0.1, gets a warning for a field that 0.1 did not require.',
  check: (subject) => shapeFaultsOf(subject, 'missing'),
};

export const cardTypes: Rule = {
  id: 'card-types',
  level: 'error',
  spec: '§4.4, §5.5',
  olderSpec: '0.3§5.5',
  versions: allVersions,
  summary:
    'Values have the right types, and no field is spelled in snake_case. A null in an optional field is info in 1.0 and 0.1.',
  check: (subject) => shapeFaultsOf(subject, 'type'),
};

export const cardEmptyList: Rule = {
  id: 'card-empty-list',
  level: 'error',
  spec: '§5.7',
  versions: only10,
  summary: 'Required lists have an entry. An empty `skills` is a warning.',
  check: (subject) => shapeFaultsOf(subject, 'empty-list'),
};

export const cardForeignField: Rule = {
  id: 'card-foreign-field',
  level: 'info',
  spec: '§5.7, §A.2',
  versions: allVersions,
  summary:
    'No field is unknown or from another version. Requirements under `security` on a card with only 1.0 interfaces are a warning.',
  check(subject) {
    const only10Clients =
      subject.version === '1.0' && subject.interfaces.every(({ entry }) => !entry.version.startsWith('0.'));
    return shapeFaultsOf(subject, 'foreign').map((fault) =>
      only10Clients && isLostRequirement(subject, fault)
        ? {
            ...fault,
            level: 'warning',
            message: '1.0 clients ignore "security", so they do not see these requirements.',
          }
        : fault,
    );
  },
};

function isLostRequirement({ json }: Subject, { path }: Fault): boolean {
  return path.at(-1) === 'security' && asArray(valueAt(json, path)).length > 0;
}
