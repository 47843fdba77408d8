import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Batcher, splitFrames } from '#main/net/framing';

it('gives each SSE event whole and at once, wherever the bytes are cut', () => {
  const lines = fc.array(fc.constantFrom('data: 世界', 'data: x', ': ping', 'id: 1'), {
    minLength: 1,
    maxLength: 3,
  });
  const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 });
  fc.assert(
    fc.property(
      fc.array(lines, { minLength: 1 }),
      fc.constantFrom('\n', '\r\n', '\r'),
      sizes,
      (blocks, end, cuts) => {
        const events = blocks.map((block) => block.join(end) + end + end);
        const bytes = Buffer.from(events.join(''));
        const batcher = new Batcher('sse');
        const frames = [];
        for (let at = 0, turn = 0; at < bytes.length; turn++) {
          const size = cuts[turn % cuts.length];
          const batch = batcher.push(bytes.subarray(at, at + size));
          if (batch) frames.push(...splitFrames('sse', batch));
          at += size;
        }
        expect(frames).toEqual(events);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});
