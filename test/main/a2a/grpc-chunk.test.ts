import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadGrpc } from '#main/a2a/bindings/grpc';
import { ChunkPattern } from '#main/a2a/bindings/grpc-chunk';

const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)]);

function field(number, ...contents) {
  const bytes = Buffer.concat(contents.map((each) => Buffer.from(each)));
  return Buffer.concat([Buffer.from([number * 8 + 2, ...varint(bytes.length)]), bytes]);
}

describe.each([
  ['1.0', 'lf.a2a.v1', 4],
  ['0.3', 'a2a.v1', 5],
])('chunks on gRPC %s', async (version, name, partsField) => {
  const { service } = await import(
    version === '1.0' ? '#main/a2a/bindings/grpc-v1' : '#main/a2a/bindings/grpc-v03'
  );
  const binding = await loadGrpc(version);
  const decoder = () => binding.decoder(`http://localhost/${name}.A2AService/SendStreamingMessage`);
  const chunk = ({ texts, id = 'answer', flags = [32, 1] }) => {
    const parts = texts.map((text) => field(partsField, field(1, text)));
    return field(4, field(1, 'task'), field(3, field(1, id), ...parts), flags);
  };

  it('are read by the pattern of an earlier one, whatever the length of their text', () => {
    const first = chunk({ texts: ['a'] });
    const pattern = ChunkPattern.of(first, decoder()(first)[0].json, service.chunkTextPath);
    for (const text of ['', '\uFEFF你好', 'x'.repeat(200), 'x'.repeat(20_000)]) {
      expect(pattern.read(chunk({ texts: [text] }))).toEqual({
        artifactUpdate: {
          taskId: 'task',
          artifact: { artifactId: 'answer', parts: [{ text }] },
          append: true,
        },
      });
    }
  });

  it('read the same in a stream as each does alone, damaged ones too', () => {
    const text = fc.oneof(fc.string({ unit: 'grapheme' }), fc.uint8Array({ maxLength: 200, size: 'max' }));
    const sound = fc.record({
      texts: fc.oneof({ arbitrary: fc.tuple(text), weight: 5 }, fc.array(text, { maxLength: 2 })),
      id: fc.constantFrom('answer', 'answer', 'answer', 'other!'),
      flags: fc.constantFrom([32, 1], [32, 1], [32, 1, 40, 1], []),
    });
    const damage = fc.option(fc.tuple(fc.nat(30), fc.nat(255)), { freq: 2 });
    const property = fc.property(fc.array(fc.tuple(sound, damage), { minLength: 8 }), (stream) => {
      const decode = decoder();
      for (const [fields, change] of stream) {
        const message = chunk(fields);
        if (change) message[change[0]] = change[1];
        expect(decode(message)).toEqual(decoder()(message));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
