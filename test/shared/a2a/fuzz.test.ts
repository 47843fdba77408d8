import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chooseEndpoint } from '#shared/a2a/choose-endpoint';
import { ReplyFold } from '#shared/a2a/fold';
import { bodyPayloads, ssePayloads } from '#shared/a2a/payload';
import { bindingsOf, versions } from '#shared/a2a/protocol';
import { answerText, applyPatches, emptyReply } from '#shared/a2a/reply';
import { ReplyReader } from '#shared/a2a/reply-reader';
import { judgeCardFetch } from '#shared/a2a/rules/jury';
import { spansOf } from '#shared/a2a/timeline';
import { diffCards } from '#shared/card/diff';
import { readCard } from '#shared/card/read';
import { validateCard } from '#shared/card/validate';
import { answerIn, events } from '../../support/agents';
import { hostileText } from '../../support/hostile';
import { card01, card02, pathsIn, runs, secured03, secured10, withValue } from '../card/cards';

/** Names that objects inherit, and values that cannot be turned into text, find what random JSON does not. */
const oddValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(
    undefined,
    null,
    '',
    '__proto__',
    'constructor',
    'toString',
    hostileText,
    1e308,
    [null],
    [[]],
  ),
  fc.constantFrom({ toString: 0 }, [{ toString: 0 }], JSON.parse('{"__proto__":{"a":1},"constructor":{}}')),
);

function damaged(samples) {
  return fc
    .constantFrom(...samples)
    .chain((sample) =>
      fc
        .array(fc.tuple(fc.constantFrom(...pathsIn(sample)), oddValue), { maxLength: 3 })
        .map((edits) => edits.reduce((value, [path, odd]) => withValue(value, path, odd), sample)),
    );
}

const ids = { taskId: 'task-1', contextId: 'context-1' };
const parts = [
  { kind: 'text', type: 'text', text: 'a', metadata: {} },
  { kind: 'file', file: { name: 'a', mimeType: 'a/b', bytes: 'YQ==', uri: 'a:b' } },
  { raw: 'YQ==', filename: 'a', mediaType: 'a/b' },
  { kind: 'data', data: { a: 1 } },
];
const message = { kind: 'message', messageId: 'm', role: 'agent', parts, extensions: ['a:b'], ...ids };
const status = { state: 'completed', message, timestamp: '2026-01-01T00:00:00Z' };
const artifact = { artifactId: 'answer', name: 'a', index: 0, parts };
const task = { kind: 'task', id: 'task-1', status, artifacts: [artifact], history: [message], metadata: {} };
const results = [
  ...answerIn('a', 'b'),
  events.status('input-required', 'Which?'),
  events.message('Hi'),
  { task },
  task,
  message,
  { tasks: [task], nextPageToken: '', pageSize: 1, totalSize: 1 },
  { kind: 'status-update', ...ids, status, final: true, metadata: { a: 1 } },
  { kind: 'artifact-update', ...ids, artifact, append: true, lastChunk: true },
];
const details = [
  { '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason: 'TASK_NOT_FOUND', domain: 'a' },
];
const bodies = [
  ...results,
  ...results.map((result) => ({ jsonrpc: '2.0', id: 1, result })),
  { jsonrpc: '2.0', id: 1, error: { code: -32001, message: 'No', data: details } },
  { error: { code: 404, status: 'NOT_FOUND', message: 'No', details } },
];

const call = fc.record({
  endpoint: fc.constantFrom(
    ...versions.flatMap((version) =>
      bindingsOf(version).map((binding) => ({ url: 'http://localhost/', binding, version })),
    ),
  ),
  operation: fc.constantFrom(
    ...['send', 'stream'].map((name) => ({
      name,
      message: { role: 'user', parts: [], ...ids },
      options: { historyLength: 0 },
    })),
    ...['get', 'subscribe', 'cancel'].map((name) => ({ name, taskId: 'task-1' })),
    { name: 'list', filter: {} },
  ),
  requestId: fc.constant(1),
});
const body = fc.oneof(
  { weight: 8, arbitrary: damaged(bodies).map((json) => JSON.stringify(json)) },
  fc.json(),
  fc.string({ unit: 'binary' }),
);

test('whatever an agent sends is read, judged and folded, and the patches add up to the reply', () => {
  const statuses = fc.constantFrom(200, 200, 200, 404);
  const resumption = fc.constantFrom(undefined, 'snapshot', 'updates');
  fc.assert(
    fc.property(
      call,
      fc.array(body, { maxLength: 8 }),
      statuses,
      fc.boolean(),
      resumption,
      (made, texts, code, streams, by) => {
        const fold = new ReplyFold();
        const reader = new ReplyReader(made, fold);
        let shown = emptyReply;
        reader.start({ status: code, headers: [], framing: streams ? 'sse' : 'body' }, 1, 0);
        for (const [index, text] of texts.entries()) {
          if (by && index === 3) fold.resume(by);
          for (const payload of streams ? ssePayloads(`data: ${text}\n\n`) : bodyPayloads(text))
            reader.read(payload, index, index);
          shown = applyPatches(shown, structuredClone(fold.drain()));
        }
        reader.end({ timing: { end: 10 } });
        expect(JSON.stringify(shown)).toBe(JSON.stringify(fold.reply));
        expect(answerText(shown)).toBeTypeOf('string');
        expect(spansOf(shown.timeline).length).toBeLessThanOrEqual(shown.timeline.length);
        for (const finding of reader.findings) expect(finding.message).toBeTypeOf('string');
      },
    ),
    { ...runs, numRuns: 4 * runs.numRuns },
  );
});

test('whatever a card holds is read, judged and compared', () => {
  const card = damaged([secured10(), secured03(), card02(), card01()]);
  const url = 'https://agent.example.com/card.json';
  const head = { status: 200, headers: [], framing: 'body' };
  fc.assert(
    fc.property(card, card, (json, other) => {
      const read = readCard(json);
      for (const { name } of [read, ...read.skills]) expect(name ?? '').toBeTypeOf('string');
      chooseEndpoint(read, undefined, url);
      const findings = [
        ...validateCard(JSON.stringify(json)),
        ...judgeCardFetch({ url, head }, json).findings,
      ];
      for (const finding of findings) expect(finding.message).toBeTypeOf('string');
      diffCards(json, other);
      expect(diffCards(json, json)).toEqual([]);
    }),
    runs,
  );
});
