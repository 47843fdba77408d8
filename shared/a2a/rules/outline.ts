import { asArray, asObject, asString, isObject, type JsonObject } from '../../json';
import type { OperationName } from '../operation';
import type { Endpoint } from '../protocol';

/** The four ways in which A2A has written its payloads. */
export type Shape = '1.0' | '0.3-rpc' | '0.3-proto' | '0.1';

export const eventKinds = ['task', 'message', 'statusUpdate', 'artifactUpdate'] as const;
export type EventKind = (typeof eventKinds)[number];
export type NodeKind = EventKind | 'status' | 'artifact' | 'part';

/** One of the specification's objects, as the agent wrote it. */
export interface Node {
  kind: NodeKind;
  json: JsonObject;
  pointer: string;
  /** What holds it. Absent at the top of a result. */
  parent?: NodeKind;
  /** The shape that the result is in. A reply in another version is judged as that version. */
  shape: Shape;
}

export interface Outline {
  json: unknown;
  pointer: string;
  shape: Shape;
  /** The keys under which the result holds an event, as spelled. */
  wrappers: string[];
  /** The event first, if there is one. */
  nodes: Node[];
}

export const kindTags: Partial<Record<NodeKind, string>> = {
  task: 'task',
  message: 'message',
  statusUpdate: 'status-update',
  artifactUpdate: 'artifact-update',
};

export const kindNames: Record<NodeKind, string> = {
  task: 'A task',
  message: 'A message',
  statusUpdate: 'A status update',
  artifactUpdate: 'An artifact update',
  status: 'A status',
  artifact: 'An artifact',
  part: 'A part',
};

export function shapeOf({ version, binding }: Pick<Endpoint, 'version' | 'binding'>): Shape {
  if (version === '1.0' || version === '0.1') return version;
  return binding === 'jsonrpc' ? '0.3-rpc' : '0.3-proto';
}

export const isProto = (shape: Shape) => shape === '1.0' || shape === '0.3-proto';

export const camelCase = (key: string) => key.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());

/** A field however it is spelled, so that snake_case is one fault and not also a missing field. */
export function field(json: JsonObject, name: string): unknown {
  if (name in json) return json[name] ?? undefined;
  for (const key in json) if (key.includes('_') && camelCase(key) === name) return json[key] ?? undefined;
  return undefined;
}

const children: Record<NodeKind, [key: string, kind: NodeKind][]> = {
  task: [
    ['status', 'status'],
    ['artifacts', 'artifact'],
    ['history', 'message'],
  ],
  statusUpdate: [['status', 'status']],
  artifactUpdate: [['artifact', 'artifact']],
  status: [['message', 'message']],
  message: [
    ['parts', 'part'],
    ['content', 'part'],
  ],
  artifact: [['parts', 'part']],
  part: [],
};

function collect(nodes: Node[], kind: NodeKind, json: unknown, pointer: string, parent?: NodeKind): void {
  if (!isObject(json)) return;
  nodes.push({ kind, json, pointer, parent, shape: '1.0' });
  for (const [key, childKind] of children[kind]) {
    const child = json[key];
    if (!Array.isArray(child)) collect(nodes, childKind, child, `${pointer}/${key}`, kind);
    else
      for (const [at, item] of child.entries())
        collect(nodes, childKind, item, `${pointer}/${key}/${at}`, kind);
  }
}

const wrapperKind = (key: string) => eventKinds.find((kind) => kind === camelCase(key));

function bareKind(json: JsonObject): EventKind | undefined {
  const tagged = eventKinds.find((kind) => kindTags[kind] === json.kind);
  if (tagged) return tagged;
  if ('artifact' in json) return 'artifactUpdate';
  if ('status' in json) return 'final' in json || !('id' in json) ? 'statusUpdate' : 'task';
  return 'parts' in json || 'role' in json ? 'message' : undefined;
}

/** Only clear evidence counts. A single odd field is a fault in the expected shape. */
function seenShape(nodes: Node[], wrapped: boolean, expected: Shape): Shape {
  const [top] = nodes;
  if (!top) return expected;
  const hasProtoEnums = nodes.some(({ json }) =>
    /^(TASK_STATE|ROLE)_/.test(asString(json.state ?? json.role) ?? ''),
  );
  if (top.json.kind === kindTags[top.kind] && (!hasProtoEnums || !isProto(expected))) return '0.3-rpc';
  if (!wrapped && !hasProtoEnums) {
    const isFirstDraft = nodes.some(({ kind, json }) =>
      kind === 'part' ? 'type' in json && !('kind' in json) : 'sessionId' in json,
    );
    return isFirstDraft ? '0.1' : expected;
  }
  const message = nodes.find(({ kind }) => kind === 'message')?.json;
  if (Array.isArray(message?.parts)) return '1.0';
  if (Array.isArray(message?.content)) return '0.3-proto';
  return isProto(expected) ? expected : '1.0';
}

/** Finds the specification's objects in a result, without trusting any of it. */
export function outline(
  json: unknown,
  pointer: string,
  expected: Shape,
  holds: 'event' | OperationName,
): Outline {
  const nodes: Node[] = [];
  const result = asObject(json) ?? {};
  let wrappers: string[] = [];
  if (holds === 'list') {
    for (const [at, task] of asArray(result.tasks).entries())
      collect(nodes, 'task', task, `${pointer}/tasks/${at}`);
  } else if (holds === 'event') {
    wrappers = Object.keys(result).filter((key) => isObject(result[key]) && wrapperKind(key));
    const [wrapper] = wrappers;
    const kind = wrapper ? wrapperKind(wrapper) : bareKind(result);
    if (kind)
      collect(nodes, kind, wrapper ? result[wrapper] : result, wrapper ? `${pointer}/${wrapper}` : pointer);
  }
  const shape = seenShape(nodes, wrappers.length > 0, expected);
  for (const node of nodes) node.shape = shape;
  return { json, pointer, shape, wrappers, nodes };
}
