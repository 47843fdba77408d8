import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cardFor } from '../../support/agents';
import { tempDir } from '../../support/app';
import { runCli } from '../../support/cli';

test('commands that start together on a new workspace all get to use it', async () => {
  const cwd = tempDir();
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  for (const name of names)
    writeFileSync(join(cwd, `${name}.json`), JSON.stringify(cardFor('https://example.com', { name })));
  const run = (...args) => runCli([...args, '--workspace', 'team.loupe', '--json'], { cwd });

  const results = await Promise.all(names.map((name) => run('card', `${name}.json`)));
  expect(results.map(({ json }) => json.error ?? json.card.name)).toEqual(names);
  expect((await run('validate')).json.results.map(({ target }) => target)).toEqual(names);
  expect(readdirSync(cwd).filter((name) => name.startsWith('team'))).toEqual(['team.loupe']);
});
