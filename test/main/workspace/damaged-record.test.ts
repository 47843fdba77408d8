import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { events, startAgent } from '../../support/agents';
import { openApp, tempDir } from '../../support/app';
import { runCli } from '../../support/cli';
import { withSqlite } from '../../support/sqlite';
import { fillWorkspace, page, readWorkspace } from '../../support/whole-workspace';

const cut = '{"cut';
const first = (table) => `${table} WHERE rowid = (SELECT min(rowid) FROM ${table})`;

function spoil(path, table, column) {
  const sql = `UPDATE ${first(table).replace(' WHERE', ` SET ${column} = ? WHERE`)}`;
  withSqlite(path, (database) => database.prepare(sql).run(cut));
}

/** The column to spoil in a table's first row, the list that then lacks it, and the name that it is given. */
const records = [
  ['agents', 'settings', 'agents.list', 'the agent "Pantry"'],
  ['agents', 'source', 'fleet.list', 'the agent "Pantry"'],
  ['turns', 'message', 'chat.turns', 'message 1 of the conversation "What is in the pantry?"'],
  ['exchanges', 'purpose', 'traffic.list', 'exchange 1'],
  ['conformance_runs', 'plan', 'conformance.runs', 'conformance run 1'],
  ['scenarios', 'definition', 'scenarios.list', 'the scenario "Stock"'],
  ['variable_sets', 'variables', 'variables.list', 'the variable set "staging"'],
  ['registries', 'settings', 'registries.list', 'Nacos connection 1'],
  ['registry_entries', 'entry', 'registries.entries', 'the scan result '],
  ['mocks', 'settings', 'mocks.list', 'mock 1'],
  ['teams', 'definition', 'teams.list', 'team 1'],
  ['team_runs', 'record', 'teams.runs', 'team run 1'],
];

async function readAll(workspacePath) {
  const app = openApp({ workspacePath });
  const { answers, problems } = await readWorkspace(app);
  const { notice } = await app.call('app.info');
  await app.close();
  const countOf = (call) =>
    answers[call].flatMap((answer) => Object.keys(answer.items ?? answer.turns ?? answer)).length;
  return { problems, notice, countOf };
}

it('a list leaves out one damaged record, names it, and keeps it until the user removes it', async () => {
  const app = openApp();
  await fillWorkspace(app);
  await app.close();
  const sound = join(app.home, 'Default.loupe');
  const whole = await readAll(sound);
  expect(whole).toMatchObject({ problems: [], notice: undefined });

  for (const [table, column, list, name] of records) {
    const path = join(tempDir(), 'edited.loupe');
    copyFileSync(sound, path);
    spoil(path, table, column);
    const { problems, notice, countOf } = await readAll(path);
    expect.soft(problems, table).toEqual([]);
    expect.soft(notice, table).toContain(`Left out as damaged: ${name}`);
    expect.soft(countOf(list), table).toBe(whole.countOf(list) - 1);
    const spoilt = (file) =>
      withSqlite(file, (database) => database.prepare(`SELECT * FROM ${table} WHERE ${column} = ?`).all(cut));
    expect.soft(spoilt(path), table).toHaveLength(1);

    const mending = openApp({ workspacePath: path });
    await readWorkspace(mending);
    const { records, copy } = await mending.call('workspace.removeDamaged');
    // As after any removal of an agent, a team's run no longer finds that agent's answer.
    const left = (await readWorkspace(mending)).problems.filter(({ code }) => code !== 'not-found');
    expect.soft(left, table).toEqual([]);
    expect.soft((await mending.call('app.info')).notice, table).toBeUndefined();
    await mending.close();
    expect.soft([records, spoilt(path).length, spoilt(copy).length], table).toEqual([1, 0, 1]);
  }
});

async function twoAgentsOneDamaged() {
  const app = openApp();
  const urls = [];
  for (const name of ['Spoilt', 'Sound']) {
    const { url } = await startAgent((_request, reply) => reply.stream([events.message('Here')]));
    await app.call('agents.rename', { agentId: (await app.add(url)).id, name });
    urls.push(url);
  }
  await app.close();
  const workspacePath = join(app.home, 'Default.loupe');
  spoil(workspacePath, 'agents', 'source');
  return { workspacePath, urls, run: (...args) => runCli([...args, '--workspace', workspacePath]) };
}

it('the window is told when a list meets damage, and the agent can be added again', async () => {
  const { workspacePath, urls } = await twoAgentsOneDamaged();
  const app = openApp({ workspacePath });
  await app.call('agents.list', page);
  await expect.poll(() => app.events).toContainEqual({ type: 'changed', topic: 'app' });
  await app.add(urls[0]);
  expect((await app.call('agents.list', page)).items).toHaveLength(2);
});

it('a record that has been mended since it was met is not removed', async () => {
  const { workspacePath } = await twoAgentsOneDamaged();
  const app = openApp({ workspacePath });
  await app.call('agents.list', page);
  withSqlite(workspacePath, (database) => database.exec(`UPDATE agents SET source = '{"kind":"file"}'`));
  expect(await app.call('workspace.removeDamaged')).toMatchObject({ records: 0 });
  expect((await app.call('agents.list', page)).items).toHaveLength(2);
});

it('an agent that damage to its card keeps shut opens again once that is removed', async () => {
  const before = openApp();
  const { id: agentId } = await before.add((await startAgent(() => {})).url);
  await before.close();
  spoil(join(before.home, 'Default.loupe'), 'cards', 'fetch');
  const app = openApp({ home: before.home });
  await expect(app.call('agents.get', { agentId })).rejects.toThrow('how card 1 was fetched');
  expect(await app.call('app.info')).toMatchObject({ canRemoveDamaged: true });
  await app.call('workspace.removeDamaged');
  expect((await app.call('agents.get', { agentId })).card.name).toBe('Test agent');
});

it.for(['validate', 'report'])('%s fails the damaged agent, and judges the other', async (command) => {
  const { code, json } = await (await twoAgentsOneDamaged()).run(command, '--json');
  expect(code).toBe(1);
  expect(json.results).toMatchObject([
    { target: 'Sound', ok: true },
    { target: 'Spoilt', ok: false, error: { message: expect.stringContaining('the agent "Spoilt"') } },
  ]);
});

it('an export has the rest, says that it is incomplete, and replaces no earlier one', async () => {
  const { run } = await twoAgentsOneDamaged();
  const path = join(tempDir(), 'team.json');
  expect((await run('export', path)).code).toBe(1);
  expect(JSON.parse(readFileSync(path, 'utf8')).agents).toMatchObject([{ name: 'Sound' }]);

  writeFileSync(path, '{"earlier": true}');
  expect(await run('export', path)).toMatchObject({ code: 1, stderr: expect.stringContaining('incomplete') });
  expect(readFileSync(path, 'utf8')).toBe('{"earlier": true}');
});

it('a command names the record that it left out', async () => {
  const { stderr } = await (await twoAgentsOneDamaged()).run('card', 'Spoilt');
  expect(stderr).toContain('warning: Left out as damaged: the agent "Spoilt".');
});
