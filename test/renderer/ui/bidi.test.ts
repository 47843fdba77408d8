import { expect, test } from 'vitest';
import { spellBidiControls } from '../../../renderer/ui/bidi';

test.each([
  ['an override', 'photo\u202egnp.exe', 'photo<U+202E>gnp.exe'],
  ['an override that is closed', '\u202dabc\u202c', '<U+202D>abc<U+202C>'],
  ['an override inside an isolate', '\u2068a\u202eb\u2069', '<U+2068>a<U+202E>b<U+2069>'],
  ['an isolate that is left open', 'a\u2067 1 of 2', 'a<U+2067> 1 of 2'],
  ['an embedding with the wrong end', '\u202ba\u2069', '<U+202B>a<U+2069>'],
  ['an isolate around isolates', '\u2067\u2066a\u2069\u2069', '<U+2067>\u2066a\u2069<U+2069>'],
])('%s is spelled out, once', (_name, text, shown) => {
  expect(spellBidiControls(text)).toBe(shown);
  expect(spellBidiControls(shown)).toBe(shown);
});

test.each(['مرحبا \u2068Ada\u2069.', '\u202bשלום!\u202c', 'שלום\u200f 12\u200e', 'می\u200cخواهم'])(
  'the real text %s is left as it is',
  (text) => expect(spellBidiControls(text)).toBe(text),
);
