import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffCards } from '#shared/card/diff';
import { applySafeFixes, safeFixes } from '#shared/card/fix';
import { card03, card10, damagedCard, runs } from './cards';

const lines = (...rows) => `\uFEFF${rows.join('\r\n')}`;
const sloppy = lines(
  '{',
  '\t"iconUrl": null, "documentationUrl": null,',
  '\t"protocol_version": "0.3.0",',
  '\t"url":   "https://a.example",',
  '\t"capabilities": { "push_notifications": "True", "streaming": null },',
  '\t"defaultInputModes": "text", "price": 1.50',
  '}',
);

test('safe fixes change nothing but the faults', () => {
  expect(applySafeFixes(sloppy)).toBe(
    lines(
      '{',
      '\t"protocolVersion": "0.3.0",',
      '\t"url":   "https://a.example",',
      '\t"preferredTransport": "JSONRPC",',
      '\t"capabilities": { "pushNotifications": true },',
      '\t"defaultInputModes": ["text/plain"], "price": 1.50',
      '}',
    ),
  );
});

test('one fix can be applied alone', () => {
  const fix = safeFixes(sloppy).find(({ pointer }) => pointer === '/protocol_version');
  expect(applySafeFixes(sloppy, fix)).toBe(sloppy.replace('protocol_version', 'protocolVersion'));
});

test('of a repeated key, the one that counts is fixed', () => {
  const text = JSON.stringify(card10()).replace('"streaming":true', '"streaming":true,"streaming":"False"');
  expect(JSON.parse(applySafeFixes(text)).capabilities).toEqual({ streaming: false });
});

test('a signed card and a broken text are left alone', () => {
  const signed = JSON.stringify(
    card03({ iconUrl: null, signatures: [{ protected: 'e30', signature: 'AA' }] }),
  );
  for (const text of [signed, '{"a": null,}']) expect(applySafeFixes(text)).toBe(text);
});

test('fixing leaves nothing to fix, and breaks nothing for clients', () => {
  fc.assert(
    fc.property(damagedCard, (card) => {
      const fixed = applySafeFixes(JSON.stringify(card, null, 1));
      expect(safeFixes(fixed)).toEqual([]);
      expect(diffCards(card, JSON.parse(fixed)).filter(({ impact }) => impact === 'breaking')).toEqual([]);
    }),
    runs,
  );
});
