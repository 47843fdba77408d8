import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { expect, test } from 'vitest';
import { cacheName, compileChunk } from '#main/cli/chunks';

const folder = join(import.meta.dirname, '../../../out/main');
const chunks = readdirSync(folder).filter((name) => /^cli-.*\.cjs$/.test(name));

test('V8 accepts the bytecode that was built for each chunk', () => {
  // Bytecode holds only under the flags that it was built with, and tests run with a capped heap.
  setFlagsFromString('--max-old-space-size=0');
  expect(chunks).toContain('cli-index.cjs');
  const refused = chunks.filter((name) => {
    const path = join(folder, name);
    return compileChunk(readFileSync(path, 'utf8'), path, readFileSync(cacheName(path))).cachedDataRejected;
  });
  expect(refused).toEqual([]);
});
