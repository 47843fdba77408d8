import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { locate } from '../../../renderer/ui/json-pointer';
import { prettyJson } from '../../../renderer/ui/json-text';

describe('indenting JSON', () => {
  it('agrees with JSON.stringify', () => {
    const property = fc.property(fc.jsonValue(), (value) => {
      expect(prettyJson(JSON.stringify(value, null, '\t'))).toBe(JSON.stringify(value, null, 2));
    });
    fc.assert(property, { seed: 1 });
  });

  it('leaves big numbers, escapes and repeated keys as they were on the wire', () => {
    expect(prettyJson('{"a":12345678901234567890,"a":"\\u4e2d"}')).toBe(
      '{\n  "a": 12345678901234567890,\n  "a": "\\u4e2d"\n}',
    );
  });

  it('gives nothing for other text', () => {
    expect(prettyJson('data: {}')).toBeUndefined();
  });
});

describe('locating a JSON Pointer', () => {
  const text = '{"skills": [{"id": "a"}, {"a/b": 1}], "7": true}';
  const at = (pointer) => text.slice(locate(text, pointer).from, locate(text, pointer).to);

  it('finds items, escaped keys and keys that look like numbers', () => {
    expect(at('/skills/1/a~1b')).toBe('"a/b": 1');
    expect(at('/7')).toBe('"7": true');
  });

  it('falls back to the nearest parent of what is missing', () => {
    expect(at('/skills/0/name')).toBe('{"id": "a"}');
  });
});
