import { describe, expect, test } from 'vitest';
import { decodeCard, parseCard } from '#shared/card/parse';

describe('parsing a card', () => {
  test('a BOM and CRLF change nothing', () => {
    expect(parseCard('\uFEFF{\r\n"name": "订单"\r\n}')).toEqual({ ok: true, json: { name: '订单' } });
  });

  test.each([
    ['{\r\n  "a": 1,\r\n}', 'trailing comma', 2, 9],
    ['{"a": [1,]}', 'trailing comma', 1, 9],
    ['{\n  // note\n  "a": 1\n}', 'comments', 2, 3],
    ['{“name”: “x”}', 'smart quotes', 1, 2],
    ["{'name': 'x'}", 'single quotes', 1, 2],
    ['{"a": True}', 'Python', 1, 7],
    ['{\u00a0"a": 1}', 'no-break space', 1, 2],
    ['{"a": 1\n "b": 2}', 'comma is missing', 2, 2],
    ['{"a": "C:\\path"}', 'backslash', 1, 7],
    ['{"a": {"b": 1}', 'ends too early', 1, 15],
    ['{} {}', 'More text follows', 1, 4],
    [' \n', 'empty', 1, 1],
    ['\n<!doctype html>', 'HTML page', 2, 1],
    ['```json\n{}\n```', 'Markdown fence', 1, 1],
    ['[{}]', 'not a list', 1, 1],
    ['null', 'not null', 1, 1],
  ])('%j is refused for its cause, at its place', (text, cause, line, column) => {
    const parsed = parseCard(text);
    expect(parsed).toMatchObject({ ok: false, line, column, message: expect.stringContaining(cause) });
    expect(parsed.message).toContain(`line ${line}, column ${column}`);
  });

  test('UTF-16 is named, in either byte order and with or without its mark', () => {
    for (const text of ['{"name":"x"}', '\uFEFF{"name":"x"}']) {
      for (const bytes of [Buffer.from(text, 'utf16le'), Buffer.from(text, 'utf16le').swap16()]) {
        expect(parseCard(decodeCard(bytes)).message).toContain('saved as UTF-16: save it as UTF-8');
      }
    }
  });

  test('nesting past the limit is refused, closed or not', () => {
    const nested = (depth) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;
    expect(parseCard(nested(200)).ok).toBe(true);
    for (const text of [nested(201), nested(100_000), '{"a":'.repeat(100_000)]) {
      expect(parseCard(text)).toMatchObject({
        message: expect.stringContaining('deeper than 200'),
        column: 1001,
      });
    }
  });
});
