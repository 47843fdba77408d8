/** Plain requests to an agent on each of its six interfaces, with none of the product's client in between. */
import { randomUUID } from 'node:crypto';
import { GetTaskRequest, SendMessageRequest } from '@a2a-js/sdk';
import { LegacyA2AService } from '@a2a-js/sdk/compat/v0_3/server/grpc';
import { A2AService } from '@a2a-js/sdk/server/grpc';
import { Client, credentials, Metadata } from '@grpc/grpc-js';

export const interfaces = ['1.0', '0.3'].flatMap((version) =>
  ['JSONRPC', 'HTTP+JSON', 'GRPC'].map((binding) => ({ version, binding })),
);

const states =
  'unspecified submitted working completed failed canceled input-required rejected auth-required';
const reasons = {
  '-32001': 'TASK_NOT_FOUND',
  '-32002': 'TASK_NOT_CANCELABLE',
  '-32004': 'UNSUPPORTED_OPERATION',
  '-32005': 'CONTENT_TYPE_NOT_SUPPORTED',
  '-32009': 'VERSION_NOT_SUPPORTED',
  '-32602': 'INVALID_PARAMS',
};

// Operation: 1.0 method, 0.3 JSON-RPC method, 0.3 gRPC method, REST verb and path.
const operations = {
  send: ['SendMessage', 'message/send', 'sendMessage', 'POST /message:send'],
  stream: ['SendStreamingMessage', 'message/stream', 'sendStreamingMessage', 'POST /message:stream'],
  get: ['GetTask', 'tasks/get', 'getTask', 'GET /tasks/ID'],
  cancel: ['CancelTask', 'tasks/cancel', 'cancelTask', 'POST /tasks/ID:cancel'],
  subscribe: ['SubscribeToTask', 'tasks/resubscribe', 'taskSubscription', 'GET /tasks/ID:subscribe'],
};

async function* readEvents(response) {
  if (!response.headers.get('content-type')?.startsWith('text/event-stream')) {
    yield await response.json();
    return;
  }
  let pending = '';
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const events = (pending + text).split('\n\n');
    pending = events.pop();
    for (const event of events) yield JSON.parse(event.slice(event.indexOf('data: ') + 6));
  }
}

export function http(url, { version = '1.0', body, method = body ? 'POST' : 'GET', headers } = {}) {
  return fetch(url, {
    method,
    headers: { 'content-type': 'application/json', 'a2a-version': version, ...headers },
    body: typeof body === 'object' ? JSON.stringify(body) : body,
  });
}

export async function rpc(origin, method, params, version = '1.0') {
  const body = { jsonrpc: '2.0', id: 1, method, params };
  return (await http(`${origin}/a2a/jsonrpc`, { version, body })).json();
}

export async function* grpc(origin, method, request, version) {
  const client = new Client(new URL(origin).host, credentials.createInsecure(), {
    'grpc.max_receive_message_length': -1,
    'grpc.enable_http_proxy': 0,
  });
  const metadata = new Metadata();
  if (version) metadata.set('a2a-version', version);
  const { path, requestSerialize, responseDeserialize } = method;
  const call = client.makeServerStreamRequest(path, requestSerialize, responseDeserialize, request, metadata);
  try {
    yield* call;
  } catch (error) {
    const details = error.metadata?.get('grpc-status-details-bin')[0]?.toString('latin1') ?? '';
    const reason = Object.values(reasons).find((name) => details.includes(name));
    yield { error: { ...error, reason } };
  } finally {
    call.on('error', () => {}).cancel();
    client.close();
  }
}

/** A part written as on 1.0, in the shape that the interface takes. */
function writePart({ text, raw, data, filename, mediaType }, { version, binding }) {
  if (version === '1.0') return { text, raw, data, filename, mediaType };
  if (binding === 'JSONRPC') {
    if (raw) return { kind: 'file', file: { bytes: raw, name: filename, mimeType: mediaType } };
    return data ? { kind: 'data', data } : { kind: 'text', text };
  }
  if (binding === 'HTTP+JSON') {
    if (raw) return { file: { fileWithBytes: raw, mimeType: mediaType } };
    return data ? { data: { data } } : { text };
  }
  if (raw) {
    const file = { $case: 'fileWithBytes', value: Buffer.from(raw, 'base64') };
    return { part: { $case: 'file', value: { file, mimeType: mediaType ?? '' } } };
  }
  if (data) return { part: { $case: 'data', value: { data } } };
  return { part: text && { $case: 'text', value: text } };
}

function readPart(part, isLegacyProto) {
  const inner = part.part ?? part.content;
  const flat = inner ? { ...part, [inner.$case]: inner.value } : part;
  const bytes = flat.raw ?? flat.file?.bytes ?? flat.file?.fileWithBytes ?? flat.file?.file?.value;
  if (bytes) {
    const raw = typeof bytes === 'string' ? bytes : Buffer.from(bytes).toString('base64');
    return { raw, mediaType: flat.mediaType ?? flat.file?.mimeType };
  }
  return flat.data ? { data: isLegacyProto ? flat.data.data : flat.data } : { text: flat.text };
}

function readState(state) {
  if (typeof state === 'number') return states.split(' ')[state];
  return state?.replace('TASK_STATE_', '').toLowerCase().replace('_', '-').replace('lled', 'led');
}

/** Any reply or event as `{ taskId, state, note, final, parts }`, or `{ error }` holding the reason. */
function read(reply, isLegacyProto) {
  const error = reply.error ?? (reply.code ? reply : undefined);
  if (error) return { error: error.reason ?? reasons[error.code] ?? error.details?.[0]?.reason ?? error };
  const result = reply.result ?? reply;
  const value =
    result.payload?.value ?? result.task ?? result.statusUpdate ?? result.artifactUpdate ?? result;
  const message = value.status?.message ?? value.status?.update;
  const artifacts = value.artifact ? [value.artifact] : (value.artifacts ?? []);
  return {
    taskId: value.id ?? value.taskId,
    state: readState(value.status?.state),
    note: message && readPart((message.parts ?? message.content)[0]).text,
    final: value.final,
    history: value.history?.length ?? 0,
    parts: artifacts.flatMap(({ parts }) => parts.map((part) => readPart(part, isLegacyProto))),
  };
}

function sendParams(input, { taskId = '', wait = true, historyLength }, target) {
  const parts = (typeof input === 'string' ? [{ text: input }] : input).map((part) =>
    writePart(part, target),
  );
  const ids = { messageId: randomUUID(), taskId, contextId: '' };
  if (target.version === '1.0') {
    return {
      message: { ...ids, role: 'ROLE_USER', parts },
      configuration: { returnImmediately: !wait, historyLength },
    };
  }
  const configuration = { blocking: wait, acceptedOutputModes: [], historyLength };
  if (target.binding === 'JSONRPC') {
    return { message: { ...ids, kind: 'message', role: 'user', parts }, configuration };
  }
  if (target.binding === 'HTTP+JSON') {
    return { message: { ...ids, role: 'ROLE_USER', content: parts }, configuration };
  }
  return {
    request: { ...ids, role: 1, content: parts, extensions: [] },
    configuration: { ...configuration, historyLength: historyLength ?? 0 },
  };
}

export function connect(origin, target) {
  const { version, binding } = target;
  const isLegacy = version === '0.3';

  async function* replies(operation, params) {
    const [method, legacyMethod, legacyGrpcMethod, route] = operations[operation];
    if (binding === 'JSONRPC') {
      const body = { jsonrpc: '2.0', id: 1, method: isLegacy ? legacyMethod : method, params };
      yield* readEvents(await http(`${origin}/a2a/jsonrpc`, { version, body }));
    } else if (binding === 'HTTP+JSON') {
      const [verb, path] = route.replace('ID', params.id).split(' ');
      const body = params.id ? undefined : params;
      const url = `${origin}/a2a/rest${isLegacy ? '/v1' : ''}${path}`;
      yield* readEvents(await http(url, { version, method: verb, body }));
    } else if (isLegacy) {
      const request = { ...params, name: `tasks/${params.id}`, historyLength: 0 };
      yield* grpc(origin, LegacyA2AService[legacyGrpcMethod], request);
    } else {
      const request = (params.id ? GetTaskRequest : SendMessageRequest).fromJSON(params);
      yield* grpc(origin, A2AService[method.replace(/^./, (first) => first.toLowerCase())], request, version);
    }
  }

  async function* events(operation, params) {
    for await (const reply of replies(operation, params))
      yield read(reply, isLegacy && binding !== 'JSONRPC');
  }

  const one = async (operation, params) => (await collect(events(operation, params)))[0];
  return {
    send: (input, options = {}) => one('send', sendParams(input, options, target)),
    stream: (input, options = {}) => events('stream', sendParams(input, options, target)),
    get: (id) => one('get', { id }),
    cancel: (id) => one('cancel', { id }),
    subscribe: (id) => events('subscribe', { id }),
  };
}

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

export function textOf(...replies) {
  return replies.flatMap(({ parts }) => parts.map(({ text }) => text ?? '')).join('');
}
