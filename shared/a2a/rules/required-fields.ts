import { isObject } from '../../json';
import { field, kindNames, kindTags, type Node, type NodeKind, type Shape } from './outline';
import { allVersions, type Fault, type ReplyRule } from './rule';

const types = {
  'a string': (value: unknown) => typeof value === 'string',
  'true or false': (value: unknown) => typeof value === 'boolean',
  'an object': isObject,
  'a list of objects': (value: unknown) => Array.isArray(value) && value.every(isObject),
  'a list of strings': (value: unknown) =>
    Array.isArray(value) && value.every((item) => typeof item === 'string'),
};

const fieldsByType: Record<keyof typeof types, string[]> = {
  'a string': [
    'id',
    'taskId',
    'contextId',
    'messageId',
    'artifactId',
    'name',
    'description',
    'filename',
    'mediaType',
  ],
  'true or false': ['append', 'lastChunk', 'final'],
  'an object': ['status', 'artifact', 'message', 'metadata'],
  'a list of objects': ['parts', 'content', 'artifacts', 'history'],
  'a list of strings': ['extensions', 'referenceTaskIds'],
};

const typeOfField = new Map(
  Object.entries(types).flatMap(([type, holds]) =>
    fieldsByType[type as keyof typeof types].map((name) => [name, { type, holds }] as const),
  ),
);

const current: Record<NodeKind, string[]> = {
  task: ['id', 'status'],
  status: ['state'],
  message: ['messageId', 'role', 'parts'],
  artifact: ['artifactId', 'parts'],
  statusUpdate: ['taskId', 'contextId', 'status'],
  artifactUpdate: ['taskId', 'contextId', 'artifact'],
  part: [],
};

const required: Record<Shape, Record<NodeKind, string[]>> = {
  '1.0': current,
  '0.3-proto': { ...current, message: ['messageId', 'role', 'content'] },
  '0.3-rpc': {
    ...current,
    task: ['id', 'contextId', 'status'],
    statusUpdate: [...current.statusUpdate, 'final'],
  },
  '0.1': {
    ...current,
    message: ['role', 'parts'],
    artifact: ['parts'],
    statusUpdate: ['id', 'status'],
    artifactUpdate: ['id', 'artifact'],
  },
};

function judge({ kind, json, pointer, shape }: Node): Fault[] {
  const subject = kindNames[kind];
  const faults: Fault[] = [];
  const missing = required[shape][kind].filter((name) => {
    const value = field(json, name);
    return value === undefined || value === '' || (Array.isArray(value) && value.length === 0);
  });
  const tag = kindTags[kind];
  if (shape === '0.3-rpc' && tag && json.kind !== tag) missing.push(`"kind": "${tag}"`);
  if (missing.length > 0) faults.push({ message: `${subject} has no ${missing.join(' and no ')}.`, pointer });

  for (const name in json) {
    const expected = typeOfField.get(name);
    if (!expected || json[name] === null || expected.holds(json[name]) || missing.includes(name)) continue;
    faults.push({ message: `${subject}'s ${name} is not ${expected.type}.`, pointer: `${pointer}/${name}` });
  }
  return faults;
}

export const requiredFields: ReplyRule = {
  id: 'required-fields',
  level: 'error',
  spec: '§4.1, §4.2, §5.7; 0.3§6',
  versions: allVersions,
  summary:
    'Tasks, statuses, messages, artifacts and updates have their required, well-typed fields and at least one part.',
  needs: 'a result holds a task, a message or an update',
  watch: () => ({ node: judge }),
};
