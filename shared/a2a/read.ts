import { standardBase64 } from '../base64';
import { asArray, asObject, asString, asStrings, isObject, type JsonObject } from '../json';
import {
  type AgentEvent,
  type Artifact,
  type Message,
  type Part,
  type Task,
  type TaskState,
  type TaskStatus,
  taskStates,
} from './model';

/** One lenient reader for the payloads of every version and their near misses. Rules do the judging. */

/** In the order of the proto's enum, which is the same in 0.3 and 1.0. */
export const statesByNumber: TaskState[] = [
  'unknown',
  'submitted',
  'working',
  'completed',
  'failed',
  'canceled',
  'input-required',
  'rejected',
  'auth-required',
];

const statesByName = new Map<string, TaskState>([
  ...taskStates.map((state) => [state.replace('-', ''), state] as const),
  ['cancelled', 'canceled'],
  ['created', 'submitted'],
  ['pending', 'submitted'],
  ['running', 'working'],
]);

export function readState(value: unknown): TaskState {
  if (typeof value === 'number') return statesByNumber[value] ?? 'unknown';
  // Letters only, so that `InputRequired` and `TaskState.input_required` read alike.
  const name = (asString(value) ?? '').toLowerCase().replace(/[^a-z]/g, '');
  return statesByName.get(name.replace('taskstate', '')) ?? 'unknown';
}

function readId(value: unknown): string | undefined {
  return typeof value === 'number' ? String(value) : asString(value);
}

const taskIdOf = (json: JsonObject) => readId(json.taskId ?? json.task_id);
const contextIdOf = (json: JsonObject) => readId(json.contextId ?? json.context_id ?? json.sessionId);

/** ProtoJSON also allows the URL-safe alphabet. */
function readBase64(value: unknown): string | undefined {
  return typeof value === 'string' ? standardBase64(value) : undefined;
}

/** Parts are told apart by which key is present: `{text: ""}` and `{data: null}` are both valid. */
function readPart(json: unknown, inProto03: boolean): Part {
  if (typeof json === 'string') return { kind: 'text', text: json };
  if (!isObject(json)) return { kind: 'data', data: json };
  const metadata = asObject(json.metadata);
  const mediaType = asString(json.mediaType ?? json.media_type);
  const file = asObject(json.file) ?? json;
  const base64 = readBase64(file.raw ?? file.bytes ?? file.fileWithBytes ?? file.file_with_bytes);
  const url = asString(file.url ?? file.uri ?? file.fileWithUri ?? file.file_with_uri);
  // Some servers write every field of the oneof, and leave the unused ones empty.
  const hasOther = Boolean(base64 || url) || (json.data !== undefined && json.data !== null);
  if (typeof json.text === 'string' && (json.text !== '' || !hasOther)) {
    return { kind: 'text', text: json.text, mediaType, metadata };
  }
  if (url || base64 || (base64 === '' && !hasOther)) {
    return {
      kind: 'file',
      name: asString(file.filename ?? file.name),
      base64: url ? base64 || undefined : base64,
      url,
      mediaType: mediaType ?? asString(file.mimeType ?? file.mime_type),
      metadata,
    };
  }
  // A part of no known kind is kept whole, as data.
  if (!('data' in json)) return { kind: 'data', data: json };
  const wrapper = inProto03 && json.kind === undefined ? asObject(json.data) : undefined;
  return { kind: 'data', data: wrapper?.data ?? json.data, mediaType, metadata };
}

/** `inProto03` is the one thing that a payload cannot say for itself: there, data is nested in `data.data`. */
export class PayloadReader {
  constructor(private readonly inProto03: boolean) {}

  event(json: unknown): AgentEvent | undefined {
    if (!isObject(json)) return undefined;
    const artifactUpdate = asObject(json.artifactUpdate ?? json.artifact_update ?? json.taskArtifact);
    if (artifactUpdate) return this.artifactUpdate(artifactUpdate);
    const statusUpdate = asObject(json.statusUpdate ?? json.status_update ?? json.taskStatusUpdate);
    if (statusUpdate) return this.statusUpdate(statusUpdate);
    if (isObject(json.taskProgress)) return this.progress(json.taskProgress);
    if (isObject(json.task)) return { kind: 'task', ...this.task(json.task) };
    return this.bareEvent(json);
  }

  task(json: JsonObject): Task {
    return {
      taskId: readId(json.id) ?? taskIdOf(json),
      contextId: contextIdOf(json),
      status: this.status(json.status),
      artifacts: asArray(json.artifacts).map((artifact) => this.artifact(artifact)),
      history: asArray(json.history).map((message) => this.message(message)),
      metadata: asObject(json.metadata),
    };
  }

  message(json: unknown): Message {
    if (!isObject(json)) return { role: 'agent', parts: this.parts(json) };
    return {
      messageId: readId(json.messageId ?? json.message_id),
      role: json.role === 1 || /user$/i.test(asString(json.role) ?? '') ? 'user' : 'agent',
      parts: this.parts(json.parts ?? json.content ?? json.text),
      taskId: taskIdOf(json),
      contextId: contextIdOf(json),
      referenceTaskIds: json.referenceTaskIds ? asStrings(json.referenceTaskIds) : undefined,
      extensions: json.extensions ? asStrings(json.extensions) : undefined,
      metadata: asObject(json.metadata),
    };
  }

  /** Before 1.0 a result has no wrapper, and 0.1 does not even tag it. */
  private bareEvent(json: JsonObject): AgentEvent | undefined {
    const { kind } = json;
    if (kind === 'taskProgress') return this.progress(json);
    if (isObject(json.artifact) || kind === 'taskArtifact') return this.artifactUpdate(json);
    // A numeric `status` belongs to an HTTP error page.
    const hasStatus = isObject(json.status) || readState(asString(json.status)) !== 'unknown';
    if (hasStatus || kind === 'task') {
      const isUpdate = kind === 'status-update' || kind === 'taskStatusUpdate' || 'final' in json;
      const isTask = kind === 'task' || Array.isArray(json.artifacts);
      return isUpdate && !isTask ? this.statusUpdate(json) : { kind: 'task', ...this.task(json) };
    }
    const message = asObject(json.message ?? json.msg) ?? json;
    const hasParts = Array.isArray(message.parts) || (message.role !== undefined && 'content' in message);
    return hasParts ? { kind: 'message', ...this.message(message) } : undefined;
  }

  private parts(json: unknown): Part[] {
    if (json === undefined || json === null) return [];
    return (Array.isArray(json) ? json : [json]).map((part) => readPart(part, this.inProto03));
  }

  private artifact(json: unknown): Artifact {
    if (!isObject(json)) return { parts: this.parts(json) };
    return {
      id: readId(json.artifactId ?? json.artifact_id ?? json.index),
      name: asString(json.name),
      description: asString(json.description),
      parts: this.parts(json.parts ?? json.content ?? json.text),
      extensions: json.extensions ? asStrings(json.extensions) : undefined,
      metadata: asObject(json.metadata),
    };
  }

  private status(json: unknown): TaskStatus {
    if (!isObject(json)) return { state: readState(json) };
    const message = json.message ?? json.update;
    return {
      state: readState(json.state),
      message: message ? this.message(message) : undefined,
      timestamp: asString(json.timestamp),
    };
  }

  private statusUpdate(json: JsonObject): AgentEvent {
    return {
      kind: 'status',
      taskId: taskIdOf(json) ?? readId(json.id),
      contextId: contextIdOf(json),
      status: this.status(json.status),
      final: json.final === true,
      metadata: asObject(json.metadata),
    };
  }

  /** Nexent's documented `taskProgress`. */
  private progress(json: JsonObject): AgentEvent {
    return this.statusUpdate({ ...json, status: { state: 'working', message: json.content } });
  }

  private artifactUpdate(json: JsonObject): AgentEvent {
    // 0.1 keeps the two flags inside the artifact.
    const inner = asObject(json.artifact);
    return {
      kind: 'artifact',
      taskId: taskIdOf(json) ?? readId(json.id),
      contextId: contextIdOf(json),
      artifact: this.artifact(json.artifact ?? json.content),
      append: (json.append ?? inner?.append) === true,
      lastChunk: (json.lastChunk ?? json.last_chunk ?? inner?.lastChunk) === true,
      metadata: asObject(json.metadata),
    };
  }
}

export function payloadReaderFor({ binding, version }: { binding: string; version: string }): PayloadReader {
  return new PayloadReader(version === '0.3' && binding !== 'jsonrpc');
}
