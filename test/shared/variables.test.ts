import fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeVariables, readAssignments, substitute } from '#shared/variables';

test('a value goes in as it is, once, wherever there is a string', () => {
  const variables = { a: '$& "{{b}}"', b: 'no' };
  expect(substitute({ list: ['<{{ a }}>', 1], '{{b}}': '\\{{b}} {{}}' }, variables)).toEqual({
    list: ['<$& "{{b}}">', 1],
    '{{b}}': '{{b}} {{}}',
  });
});

test('every unknown variable is refused by name', () => {
  expect(() => substitute(['{{url}}', '{{constructor}}'], {})).toThrow('{{url}}, {{constructor}}');
});

test('any text comes back as it was once it has been escaped', () => {
  const piece = fc.constantFrom('{', '{{', '}}', '\\', 'a', ' ', '{{a}}');
  const text = fc.array(piece).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(text, (each) => substitute(escapeVariables(each), { a: 'x' }) === each),
    { seed: 1, numRuns: 500 },
  );
});

test('assignments are read as people type them', () => {
  expect(readAssignments([' url = http://a/?x=1\r', '', '# note'])).toEqual({ url: 'http://a/?x=1' });
  expect(() => readAssignments(['url: a'])).toThrow('"url" does not start a variable');
});
