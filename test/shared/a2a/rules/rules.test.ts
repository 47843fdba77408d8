import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bodyPayloads, ssePayloads } from '#shared/a2a/payload';
import { ReplyReader } from '#shared/a2a/reply-reader';
import { replyRules } from '#shared/a2a/rules/index';
import { deliveryFindings, judgeCardFetch } from '#shared/a2a/rules/jury';
import { valueAt } from '#shared/card/pointer';
import { answerIn, cardFor, events, legacyCardFor } from '../../../support/agents';

const { task, status, chunk, message } = events;
const envelope = (content) => ({ jsonrpc: '2.0', id: 1, ...content });
const sending = (name, options = {}, fields = {}) => ({
  name,
  options,
  message: { messageId: 'mine', role: 'user', parts: [], ...fields },
});
const getting = (fields = {}) => ({ name: 'get', taskId: 'task-1', ...fields });

function read(
  frames,
  {
    operation = sending('send'),
    binding = 'jsonrpc',
    version = '1.0',
    type = 'application/json',
    headers = [],
    head = {},
    end = {},
    times = [],
    ...call
  } = {},
) {
  const reader = new ReplyReader({
    endpoint: { url: 'https://agent.test', binding, version },
    operation,
    requestId: 1,
    ...call,
  });
  const framing = type === 'text/event-stream' ? 'sse' : 'body';
  reader.start({ status: 200, framing, headers: [['Content-Type', type], ...headers], ...head }, 7, 0);
  for (const [index, frame] of frames.entries()) {
    for (const payload of (framing === 'sse' ? ssePayloads : bodyPayloads)(frame))
      reader.read(payload, index, times[index] ?? 1);
  }
  reader.end({ timing: { end: times.at(-1) ?? 1 }, ...end });
  return reader;
}

const body = (json, options?) => read([JSON.stringify(json)], options);
const plain = (result, options?) => body(envelope({ result }), options);
const frameOf = (result) =>
  typeof result === 'string' ? result : `data: ${JSON.stringify(envelope({ result }))}\n\n`;
const stream = (results, options = {}) =>
  read(results.map(frameOf), { type: 'text/event-stream', operation: sending('stream'), ...options });
const info = (reason, domain = 'a2a-protocol.org') => ({
  '@type': 'type.googleapis.com/google.rpc.ErrorInfo',
  reason,
  domain,
});
const rpcError = (error, options?) => body(envelope({ error: { message: 'No.', ...error } }), options);
const restError = (code, error = {}, options = {}) =>
  body(
    { error: { code, message: 'No.', ...error } },
    { binding: 'http+json', operation: getting(), head: { status: code }, ...options },
  );
const withParts = (...parts) => ({ message: { ...message('Hi').message, parts } });
const withStatus = (fields) => task('completed', { status: { state: 'TASK_STATE_COMPLETED', ...fields } });
const artifact = (artifactId, part = {}) => ({ artifactId, parts: [{ text: 'Hi', ...part }] });
const said = (messageId) => ({ messageId, role: 'ROLE_USER', parts: [{ text: 'Hi' }] });
const tls = (fields = {}) => ({
  head: { tls: { protocol: 'TLSv1.3', cipher: 'TLS_AES_256_GCM_SHA384', chain: [], ...fields } },
});
const fetched = (headers, head = {}, url = 'https://agent.example.com', card = cardFor(url)) =>
  judgeCardFetch(
    { url, head: { status: 200, framing: 'body', headers: Object.entries(headers), ...head } },
    card,
  );
const cached = {
  'Cache-Control': 'public, max-age=60',
  ETag: 'W/"1"',
  'Last-Modified': 'Fri, 01 Jan 2027 00:00:00 GMT',
};
const old = { version: '0.3' };
const oldTask = (state) => ({ kind: 'task', id: 't', contextId: 'c', status: { state } });
const oldStatus = (state, final) => ({
  kind: 'status-update',
  taskId: 't',
  contextId: 'c',
  status: { state },
  final,
});
const oldFile = (bytes) =>
  body(
    { message: { messageId: 'm', role: 'ROLE_AGENT', content: [{ file: { fileWithBytes: btoa(bytes) } }] } },
    { ...old, binding: 'http+json' },
  );
const hi = message('Hi');
const done = status('completed');
const working = task('working');
const challenge = { headers: [['WWW-Authenticate', 'Bearer']] };

/** For each rule, a reply that passes it, then replies that break it and no other, with what is said of each. */
const cases = {
  'tls-certificate': [
    plain(hi, tls()),
    [plain(hi, tls({ untrusted: 'self-signed' })), {}],
    [
      judgeCardFetch(
        {
          url: 'https://a.example.com',
          problem: { code: 'tls', message: 'The certificate of a has expired.' },
        },
        undefined,
      ),
      {},
    ],
  ],
  'tls-modern': [
    fetched({ ...cached, 'Strict-Transport-Security': 'max-age=600' }, tls().head),
    [fetched(cached, tls().head), { level: 'warning' }],
    [plain(hi, tls({ protocol: 'TLSv1.1' })), {}],
    [plain(hi, tls({ protocol: 'TLSv1.2', cipher: 'AES128-SHA' })), {}],
  ],
  'card-cache': [
    fetched(cached),
    [fetched({}), { level: 'warning' }],
    [fetched({}, {}, 'http://localhost:9999'), { level: 'info' }],
    [fetched({ ...cached, ETag: 'abc' }), { level: 'warning' }],
    [fetched({ ...cached, 'Last-Modified': '' }), { level: 'info' }],
  ],
  'content-type': [
    plain(hi, { type: 'Application/JSON; charset=utf-8' }),
    [plain(hi, { type: 'text/plain' }), { level: 'error' }],
    [read(['<html>'], { type: 'text/html' }), {}],
    [plain(task('completed'), { operation: sending('stream') }), {}],
    [body(hi, { binding: 'http+json' }), { level: 'info' }],
  ],
  'body-decodes': [
    plain(hi),
    [read(['{"a":']), { frame: 0 }],
    [stream([working, done, 'data: [DONE]\n\n']), { frame: 2 }],
  ],
  'rpc-envelope': [
    rpcError({ code: -32700 }),
    [body(envelope({ id: '1', result: hi })), { pointer: '/id' }],
    [body(envelope({ jsonrpc: '1.0', result: hi })), { pointer: '/jsonrpc' }],
    [body(envelope({ result: hi, error: null })), { pointer: '/error' }],
    [body(envelope({})), {}],
    [body(hi), { pointer: '' }],
  ],
  'result-shape': [
    plain(working.task, { operation: getting() }),
    [plain(working, { operation: getting() }), { pointer: '/result' }],
    [plain(hi.message), {}],
    [plain({ ...task('completed'), ...hi }), {}],
    [plain(done), {}],
    [plain({ answer: 42 }), {}],
    [plain([], { operation: { name: 'list', filter: {} } }), {}],
    [read([]), {}],
  ],
  'dialect-match': [
    plain(oldTask('completed'), old),
    [plain(oldTask('completed')), { message: expect.stringContaining('0.3 JSON-RPC') }],
    [plain(hi, old), { message: expect.stringContaining('as 1.0') }],
    [body(hi, { ...old, binding: 'http+json' }), {}],
  ],
  'required-fields': [
    plain(hi),
    [plain(withParts()), { pointer: '/result/message' }],
    [plain(task('completed', { id: 5 })), { pointer: '/result/task/id' }],
    [plain({ ...oldTask('completed'), kind: undefined }, old), {}],
  ],
  'names-and-enums': [
    plain(withParts({ data: { snake_case: 1 }, metadata: { also_fine: 1 } })),
    [
      plain({ message: { ...hi.message, messageId: undefined, message_id: 'm' } }),
      { pointer: '/result/message/message_id' },
    ],
    [plain(withStatus({ state: 'completed' })), { fix: 'Write TASK_STATE_COMPLETED.' }],
    [plain(withStatus({ state: 3 })), { pointer: '/result/task/status/state' }],
  ],
  'part-content': [
    plain(withParts({ text: '' }, { data: null }, { raw: 'aGk' }, { url: 'https://a.test/b' })),
    [plain(withParts({ text: 'a', url: 'https://a.test' })), { pointer: '/result/message/parts/0' }],
    [plain(withParts({ raw: 'not base64!' })), { pointer: '/result/message/parts/0/raw' }],
    [plain(withParts({ url: '/relative' })), {}],
    [plain(withParts({})), {}],
  ],
  'file-encoded-twice': [
    oldFile('%PDF-1.7 and so on'),
    [oldFile(btoa('%PDF-1.7 and so on')), { level: 'warning' }],
  ],
  timestamp: [
    plain(withStatus({ timestamp: '2027-01-02T03:04:05.678901Z' })),
    [
      plain(withStatus({ timestamp: '2027-01-02T03:04:05+00:00' })),
      { pointer: '/result/task/status/timestamp' },
    ],
    [plain(withStatus({ timestamp: 1798859045 })), {}],
  ],
  'agent-message': [
    plain(hi),
    [plain({ message: { ...hi.message, role: 'ROLE_USER' } }), { pointer: '/result/message/role' }],
    [plain({ message: { ...hi.message, contextId: undefined } }), {}],
  ],
  'ids-stable': [
    stream(answerIn('a', 'b')),
    [
      plain(hi, { operation: sending('send', {}, { contextId: 'asked' }) }),
      { pointer: '/result/message/contextId' },
    ],
    [stream([working, { statusUpdate: { ...done.statusUpdate, taskId: 'other' } }]), { frame: 1 }],
    [plain(task('completed'), { operation: sending('send', {}, { referenceTaskIds: ['task-1'] }) }), {}],
  ],
  'terminal-final': [
    stream([working, done, task('completed')]),
    [stream([working, status('failed'), done]), { frame: 2 }],
  ],
  'blocking-result': [
    plain(task('input-required')),
    [plain(working), { pointer: '/result/task/status/state' }],
  ],
  'history-limit': [
    plain(task('working', { history: [said('a')] }).task, { operation: getting({ historyLength: 1 }) }),
    [
      plain(task('working', { history: [said('a'), said('b')] }).task, {
        operation: getting({ historyLength: 1 }),
      }),
      { level: 'error' },
    ],
    [
      plain(task('working', { history: [said('a')] }).task, { operation: getting({ historyLength: 0 }) }),
      { level: 'warning' },
    ],
    [plain(task('completed', { history: [said('mine'), said('earlier')] })), { level: 'warning' }],
  ],
  'auth-required-state': [
    plain(task('auth-required', { message: 'Sign in.' })),
    [plain(task('auth-required')), {}],
  ],
  'output-placement': [
    plain(task('completed', { artifacts: [artifact('a', { mediaType: 'text/csv' })] }), {
      operation: sending('send', { acceptedOutputModes: ['text/*'] }),
    }),
    [
      plain(task('completed', { artifacts: [artifact('a', { mediaType: 'text/csv' })] }), {
        operation: sending('send', { acceptedOutputModes: ['image/png'] }),
      }),
      {},
    ],
    [
      stream([working, status('completed', 'The answer')]),
      { frame: 1, pointer: '/result/statusUpdate/status/message' },
    ],
  ],
  'stream-first': [
    stream([hi]),
    [stream([status('working'), done]), { frame: 0 }],
    [stream([hi, hi]), { frame: 1 }],
    [stream([hi], { operation: { name: 'subscribe', taskId: 'task-1' } }), {}],
  ],
  'stream-order': [
    stream([task('submitted'), status('working'), done]),
    [stream([working, status('submitted'), done]), { frame: 1 }],
    [stream([working, done, chunk('late')]), { frame: 2 }],
  ],
  'stream-closes': [
    stream([working, done]),
    [
      stream([working, done], { end: { timing: { end: 2001 }, problem: { code: 'cancelled' } } }),
      { frame: 1 },
    ],
  ],
  'stream-cut-short': [
    stream([oldTask('working'), oldStatus('input-required', true)], old),
    [stream([working, chunk('a')]), { frame: 1 }],
    [stream([working, frameOf(done).trimEnd()]), { message: expect.stringContaining('inside an event') }],
    [stream([working, frameOf(done).slice(0, 30)]), { message: expect.stringContaining('inside an event') }],
    [stream([oldTask('working'), oldStatus('completed', false)], old), {}],
  ],
  'artifact-id-unique': [
    plain(task('completed', { artifacts: [artifact('a'), artifact('b')] })),
    [
      plain(task('completed', { artifacts: [artifact('a'), artifact('a')] })),
      { pointer: '/result/task/artifacts/1/artifactId' },
    ],
  ],
  'artifact-chunks': [
    stream(answerIn('a', 'b', 'c')),
    [stream([working, chunk('a', { append: true }), done]), { frame: 1 }],
    [stream([working, chunk('a', { lastChunk: true }), chunk('b', { append: true }), done]), { frame: 2 }],
    [stream(answerIn('a', 'b', 'ab')), { frame: 3 }],
  ],
  'stream-buffered': [
    stream(answerIn('a'), { times: [5, 2000, 2001] }),
    [stream(answerIn('a'), { times: [2000, 2000, 2001] }), { level: 'info' }],
  ],
  'error-shape': [
    restError(400),
    [rpcError({ code: '-32603' }), { pointer: '/error' }],
    [rpcError({ code: -32603, data: [{ why: 1 }] }), { pointer: '/error/data' }],
    [restError(400, { code: 3 }), { pointer: '/error/code' }],
    [read(['<h1>Bad gateway</h1>'], { type: 'text/html', head: { status: 502 } }), {}],
    [read([], { head: { status: 500 } }), {}],
  ],
  'error-mapping': [
    restError(404, { details: [info('TASK_NOT_FOUND')] }),
    [restError(500, { details: [info('TASK_NOT_FOUND')] }), { level: 'error' }],
    [restError(409, { details: [info('TASK_NOT_CANCELABLE')] }), { level: 'info' }],
    [rpcError({ code: -32002, data: [info('TASK_NOT_FOUND')] }), { pointer: '/error/code' }],
    [rpcError({ code: -32500 }), { level: 'error' }],
  ],
  'error-info': [
    rpcError({ code: -32001, data: [info('TASK_NOT_FOUND')] }),
    [rpcError({ code: -32001 }), { level: 'warning' }],
    [restError(404, { details: [info('TASK_NOT_FOUND', 'example.com')] }), { level: 'error' }],
    [
      read([], {
        binding: 'grpc',
        operation: getting(),
        end: { grpcStatus: { code: 5, name: 'NOT_FOUND', details: 'No.' } },
      }),
      { level: 'error' },
    ],
  ],
  'error-leak': [
    rpcError({ code: -32603 }),
    [rpcError({ code: -32603, message: 'Error\n    at run (/srv/agent.js:10:5)' }), {}],
    [rpcError({ code: -32603, message: 'Upstream refused **********' }), {}],
  ],
  'auth-challenge': [
    restError(401, {}, { ...challenge, declaresAuth: true }),
    [read(['Who are you?'], { type: 'text/plain', head: { status: 401 } }), {}],
    [restError(401, {}, { ...challenge, declaresAuth: false }), {}],
    [rpcError({ code: -32603, message: 'Invalid API key' }), {}],
  ],
};

const outcomeOf = (judged, id) => judged.outcomes().find(({ rule }) => rule === id);

describe.each(Object.entries(cases))('%s', (rule, [sound, ...broken]) => {
  test('is passed by a sound reply', () => {
    expect(sound.findings).toEqual([]);
    expect(outcomeOf(sound, rule).outcome).toBe('pass');
  });

  test.each(broken)('gives the only finding for fault %#', (judged, expected) => {
    expect(judged.findings).toMatchObject([{ rule, ...expected }]);
    expect(outcomeOf(judged, rule).outcome).toBe('fail');
  });
});

describe('push-payload', () => {
  const deliver = (json, call = {}) =>
    deliveryFindings({ version: '1.0', taskId: 'task-1', headers: [], payload: { json, text: '' }, ...call });

  test('is passed by an event on 1.0, and by a bare task on 0.3', () => {
    expect([
      ...deliver(done, { credentials: 'right' }),
      ...deliver(oldTask('working'), { ...old, taskId: 't' }),
    ]).toEqual([]);
  });

  test.each([
    [envelope({ result: done })],
    [oldTask('working')],
    [done, { taskId: 'other' }],
    [done, { credentials: 'missing' }],
    ['text'],
  ])('gives one finding for fault %#', (...[json, call]) =>
    expect(deliver(json, call)).toMatchObject([{ rule: 'push-payload' }]),
  );
});

test('every rule of the catalogue is tested above', () => {
  expect([...Object.keys(cases), 'push-payload']).toEqual(replyRules.map(({ id }) => id));
});

test('a rule that had nothing to judge, or is of another version, has no outcome', () => {
  expect(outcomeOf(plain(hi), 'timestamp')).toBeUndefined();
  expect(outcomeOf(plain(oldTask('working'), old), 'blocking-result')).toBeUndefined();
  expect(fetched({}, {}, 'https://a.example.com', legacyCardFor('https://a.example.com')).findings).toEqual(
    [],
  );
});

test('a fault in the midst of sound chunks is found, and one in every chunk is counted', () => {
  const sound = Array.from({ length: 5 }, () => chunk('a', { append: true }));
  const faulty = { artifactUpdate: { ...sound[0].artifactUpdate, contextId: undefined } };
  const { findings } = stream([working, chunk('a'), ...sound, faulty, faulty, ...sound, faulty, done]);
  expect(findings).toMatchObject([{ rule: 'required-fields', frame: 7, count: 3, exchangeId: 7 }]);
});

test('no value in any place makes a rule throw, or is judged otherwise for following sound chunks', () => {
  const sound = chunk('a', { append: true });
  const paths = [
    ['taskId'],
    ['append'],
    ['artifact'],
    ['artifact', 'parts'],
    ['artifact', 'parts', 0],
    ['artifact', 'parts', 0, 'text'],
    ['metadata'],
  ];
  const summary = ({ findings }) => findings.map(({ message, pointer }) => [message, pointer]);
  fc.assert(
    fc.property(fc.constantFrom(...paths), fc.jsonValue({ maxDepth: 2 }), (path, value) => {
      const changed = structuredClone(sound);
      valueAt(changed.artifactUpdate, path.slice(0, -1))[path.at(-1)] = value;
      const after = (before) => summary(stream([working, chunk('first'), before, changed, done]));
      expect(after(sound)).toEqual(after(status('working')));
    }),
    { seed: 7, numRuns: 300 },
  );
});

test('docs/reply-rules.md is the catalogue (refresh it with vitest -u)', async () => {
  const rows = replyRules.map(({ id, level, spec, versions, summary, needs }) =>
    [`\`${id}\``, level, spec, versions.toReversed().join(', '), summary, needs].join(' | '),
  );
  const page = `# Reply rules

<!-- Generated from shared/a2a/rules/index.ts by test/shared/a2a/rules/rules.test.ts. -->

Every exchange with an agent is judged as it arrives: calls, card fetches and push deliveries. An **error** breaks a MUST of the specification, a **warning** breaks a SHOULD, and **info** is advice. A finding never hides the answer. It shows on the message, in \`send --json\`, and on the exchange and its frame in the [traffic](traffic.md).

- One cause gives one finding. A reply in the wrong version gets \`dialect-match\`, and an HTML error page gets \`error-shape\`, without all that follows from them.
- A fault that a stream repeats is counted, and points at its first frame. A rule keeps five different findings for each exchange.
- The findings of a card fetch also show with the card. On loopback or a private network they are info.
- A rule that had nothing to judge is skipped, and does not count as passed.

## Rules

A bare § is specification 1.0.1.

| Rule | Level | Spec | Versions | Passes when | Judged when |
|---|---|---|---|---|---|
${rows.map((row) => `| ${row} |`).join('\n')}

## Adding a rule

Write a \`ReplyRule\` in \`shared/a2a/rules/\` and list it in \`index.ts\`. Its hooks return faults, \`pass\`, or nothing when there was nothing to judge; \`ReplyReader.outcomes()\` tells the three apart. Add a sound and a faulty reply to the test, then refresh this page:

\`\`\`sh
npx vitest run test/shared/a2a/rules/rules.test.ts -u
\`\`\`
`;
  await expect(page).toMatchFileSnapshot('../../../../docs/reply-rules.md');
});
