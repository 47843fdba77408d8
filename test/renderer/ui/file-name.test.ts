import { expect, it } from 'vitest';
import { safeFileName } from '../../../renderer/ui/file-name';

it.each([
  ['周报 1.csv', '周报 1.csv'],
  ['../../notes.txt', 'notes.txt'],
  ['C:\\reports\\a:b.txt', 'a_b.txt'],
  ['.hidden', 'hidden'],
  ['photo\u202egnp.txt', 'photo_gnp.txt'],
  ['..', 'file'],
  [undefined, 'file'],
])('a file that an agent calls %j is saved as %j', (given, saved) => {
  expect(safeFileName(given)).toBe(saved);
});
