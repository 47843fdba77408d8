import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ReplyFold } from '#shared/a2a/fold';
import { payloadReaderFor } from '#shared/a2a/read';
import { answerText } from '#shared/a2a/reply';
import { answerIn } from '../../support/agents';

const reader = payloadReaderFor({ binding: 'jsonrpc', version: '1.0' });

function fold(results, drainEvery = 1) {
  const folding = new ReplyFold();
  for (const [frame, result] of results.entries()) {
    const event = reader.event(result);
    if (event) folding.apply(event, { frame }, 0);
    if (frame % drainEvery === 0) folding.drain();
  }
  folding.drain();
  return folding.reply;
}

it("joins a conforming agent's chunks exactly, however often it is drained", () => {
  const chunk = fc.oneof(fc.constantFrom('', 'a', 'aa', 'x'.repeat(9000)), fc.string());
  fc.assert(
    fc.property(fc.array(chunk, { minLength: 1 }), fc.integer({ min: 1, max: 7 }), (chunks, drainEvery) => {
      expect(answerText(fold(answerIn(...chunks), drainEvery))).toBe(chunks.join(''));
    }),
    { seed: 1 },
  );
});

it('reads any JSON in the shape of an event without a crash', () => {
  const key = fc.constantFrom(
    ...'task message statusUpdate artifactUpdate artifact artifacts status state parts content text data file kind history append lastChunk role'.split(
      ' ',
    ),
  );
  fc.assert(
    fc.property(fc.array(fc.object({ key, maxDepth: 4 })), (results) => {
      expect(answerText(fold(JSON.parse(JSON.stringify(results))))).toBeTypeOf('string');
    }),
    { seed: 1, numRuns: 300 },
  );
});

it.each([
  [{ text: '' }, { kind: 'text', text: '' }],
  [{ data: null }, { kind: 'data', data: null }],
  [{ data: { data: 1 } }, { kind: 'data', data: { data: 1 } }],
  [
    { raw: '-_8=', filename: 'a' },
    { kind: 'file', base64: '+/8=', name: 'a' },
  ],
  [
    { kind: 'file', file: { uri: 'u', mimeType: 'a/b' } },
    { kind: 'file', url: 'u', mediaType: 'a/b' },
  ],
  [
    { text: '', raw: '', url: '', data: { a: 1 } },
    { kind: 'data', data: { a: 1 } },
  ],
  [{ video: 'new' }, { kind: 'data', data: { video: 'new' } }],
])('reads the part %j by the keys that it has', (json, part) => {
  expect(reader.message({ parts: [json] }).parts).toEqual([part]);
});

it("reads Nexent's documented events", () => {
  const reply = fold([
    { kind: 'taskProgress', task_id: 't', content: 'Thinking' },
    { kind: 'taskArtifact', task_id: 't', artifact: { parts: [{ text: 'Answer' }] } },
    { kind: 'taskStatusUpdate', task_id: 't', status: { state: 'TASK_STATE_COMPLETED' } },
  ]);
  expect([answerText(reply), reply.taskId, reply.state, reply.progressCount]).toEqual([
    'Answer',
    't',
    'completed',
    1,
  ]);
});
