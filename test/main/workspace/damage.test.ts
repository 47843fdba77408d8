import { chmodSync, copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toProblem } from '#shared/problem';
import { events, startAgent } from '../../support/agents';
import { openApp, tempDir } from '../../support/app';
import { runCli, startCli } from '../../support/cli';
import { tablesOf, withSqlite } from '../../support/sqlite';
import { fillWorkspace, page, readWorkspace } from '../../support/whole-workspace';

let filled: Buffer | undefined;

/** Nobody has searched it or looked at its traffic yet, so reading it has things to write. */
async function filledWorkspace() {
  if (!filled) {
    const app = openApp();
    await fillWorkspace(app);
    await app.close();
    filled = readFileSync(join(app.home, 'Default.loupe'));
  }
  const path = join(tempDir(), 'filled.loupe');
  writeFileSync(path, filled);
  return path;
}

/** What opening and reading it ran into. Vitest fails the run on any unhandled rejection. */
async function problemsIn(workspacePath) {
  let app;
  try {
    app = openApp({ workspacePath });
  } catch (error) {
    return [{ call: 'open', ...toProblem(error) }];
  }
  const { problems } = await readWorkspace(app);
  await app.close();
  return problems;
}

const unexplained = (problems) => problems.filter(({ code }) => code === 'internal');

describe('a read-only workspace', () => {
  it('is read, searched and copied, refuses changes, and stays untouched', async () => {
    const workspacePath = await filledWorkspace();
    chmodSync(workspacePath, 0o444);
    const app = openApp({ workspacePath });
    const { answers, problems } = await readWorkspace(app);
    expect(problems).toEqual([]);
    expect(answers['app.info']).toMatchObject([{ notice: expect.stringContaining('read-only') }]);
    expect(answers['workspace.search'][0]).toContainEqual(expect.objectContaining({ kind: 'chat' }));
    await expect.poll(() => app.call('traffic.get', { exchangeId: 1 })).toMatchObject({ judged: true });

    const { id: agentId } = answers['agents.get'].find(({ name }) => name === 'Pantry');
    await expect(app.send(agentId, 'Hello')).rejects.toThrow(`${workspacePath} is read-only`);
    const { path } = await app.call('workspace.saveCopy', { path: join(app.home, 'mine') });
    await expect(app.call('agents.rename', { agentId, name: 'Mine' })).rejects.toThrow('is read-only');
    await app.call('workspace.open', { path });
    await app.call('agents.rename', { agentId, name: 'Mine' });
    expect(readdirSync(dirname(workspacePath))).toEqual(['filled.loupe']);
    expect(readFileSync(workspacePath).equals(filled)).toBe(true);
  });

  it('shows what a killed process left in its log', async () => {
    const agent = await startAgent((_request, reply) =>
      reply.emit(events.task('working'), events.chunk('half')),
    );
    const workspacePath = join(tempDir(), 'killed.loupe');
    const cli = startCli(['send', agent.url, 'go', '--workspace', workspacePath]);
    await expect.poll(() => cli.output.stdout).toBe('half');
    cli.child.kill('SIGKILL');
    await cli.result;
    chmodSync(workspacePath, 0o444);
    expect(await openApp({ workspacePath }).turnWhen(1)).toMatchObject({ text: 'half', phase: 'unknown' });
  });
});

describe('a damaged workspace says so', () => {
  it('wherever it was cut off', async () => {
    const path = await filledWorkspace();
    for (const length of [20, 100, 16_384, filled.length / 2, filled.length - 1]) {
      writeFileSync(path, filled.subarray(0, length));
      expect(await problemsIn(path)).toMatchObject([{ call: 'open', code: 'workspace' }]);
    }
  });

  it('wherever it was scribbled on', async () => {
    const path = await filledWorkspace();
    const pageBytes = 4096;
    const scribble = fc.tuple(
      fc.nat(filled.length / pageBytes - 1),
      // A page has its header at the start, and its rows at the end.
      fc.constantFrom(0, pageBytes - 200, pageBytes - 64),
      fc.uint8Array({ minLength: 64, maxLength: 64 }),
    );
    const problems = [];
    for (const [number, offset, bytes] of fc.sample(scribble, { seed: 10, numRuns: 30 })) {
      const spoilt = Buffer.from(filled);
      spoilt.set(bytes, number * pageBytes + offset);
      writeFileSync(path, spoilt);
      problems.push(...(await problemsIn(path)));
    }
    expect(unexplained(problems)).toEqual([]);
    expect(problems.map(({ message }) => message).join()).toContain('damaged');
  });

  it('whichever column of JSON was edited into nonsense', async () => {
    const sound = await filledWorkspace();
    const columns = withSqlite(sound, (database) =>
      tablesOf(database).flatMap((table) =>
        Object.entries(database.prepare(`SELECT * FROM ${table} ORDER BY rowid DESC`).get() ?? {})
          .filter(([, value]) => typeof value === 'string' && /^[[{]/.test(value))
          .map(([column]) => [table, column]),
      ),
    );
    expect(columns.length).toBeGreaterThan(15);
    const found = [];
    for (const [table, column] of columns) {
      for (const nonsense of ['{"cut', '{}', '[null]']) {
        const path = join(dirname(sound), 'edited.loupe');
        copyFileSync(sound, path);
        withSqlite(path, (database) => database.prepare(`UPDATE ${table} SET ${column} = ?`).run(nonsense));
        const [first] = unexplained(await problemsIn(path));
        if (first) found.push(`${table}.${column} = ${nonsense}: ${first.call}: ${first.message}`);
      }
    }
    expect(found).toEqual([]);
  });

  it.each([
    ['a table that is gone', 'DROP TABLE waivers', 'the table waivers is missing'],
    ['a column that is gone', 'ALTER TABLE turns DROP COLUMN reply', 'the table turns is not as'],
    [
      'a trigger that never ends',
      `CREATE TRIGGER spin AFTER UPDATE ON turns BEGIN
         SELECT count(*) FROM (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n);
       END`,
      'the trigger spin is not as',
    ],
  ])('with %s', async (_kind, statement, message) => {
    const path = await filledWorkspace();
    withSqlite(path, (database) => database.exec(statement));
    expect(await problemsIn(path)).toMatchObject([
      { call: 'open', message: expect.stringContaining(message) },
    ]);
  });

  it('with numbers that are out of range, and rows that point at nothing', async () => {
    const path = await filledWorkspace();
    const edits = `UPDATE agents SET card_id = 999; UPDATE turns SET started_at = 1 << 62, owner = 'nobody';
      UPDATE batches SET first_frame = -5, total_frames = 1 << 40, bytes = x'ff00'`;
    withSqlite(path, (database) => database.exec(edits));
    const problems = await problemsIn(path);
    expect(problems).not.toEqual([]);
    expect(unexplained(problems)).toEqual([]);
  });
});

it('processes that create one workspace at once all record in it', async () => {
  const agent = await startAgent((_request, reply) => reply.stream([events.message('Here')]));
  const workspacePath = join(tempDir(), 'shared.loupe');
  const runs = await Promise.all(
    Array.from({ length: 6 }, () => runCli(['send', agent.url, 'Hello', '--workspace', workspacePath])),
  );
  expect(runs).toMatchObject(Array(6).fill({ code: 0, stdout: 'Here\n' }));
  const app = openApp({ workspacePath });
  const { items } = await app.call('agents.list', page);
  expect(items).toHaveLength(1);
  expect((await app.call('chat.conversations', { agentId: items[0].id, ...page })).total).toBe(6);
});
