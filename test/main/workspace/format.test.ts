import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Database } from '#main/workspace/database';
import { migrations } from '#main/workspace/migrations';
import { schemaOf } from '#main/workspace/schema';
import { answerText } from '#shared/a2a/reply';
import { openApp, tempDir } from '../../support/app';
import { emptyTablesOf, withSqlite } from '../../support/sqlite';
import { answer, readWorkspace } from '../../support/whole-workspace';

function copyOfFixture() {
  const path = join(tempDir(), 'format-1.loupe');
  copyFileSync(join(import.meta.dirname, '../../fixtures/format-1.loupe'), path);
  return path;
}

describe('a workspace of format 1', () => {
  it('has the schema of formats/1, which never changes once it is released', () => {
    const [fixture, model] = [new Database(copyOfFixture()), new Database(':memory:')];
    onTestFinished(() => {
      for (const each of [fixture, model]) each.close();
    });
    model.exec(migrations[0]);
    expect(schemaOf(fixture), 'see test/fixtures/make-format-1.ts').toEqual(schemaOf(model));
  });

  it('has a row in every table', () => {
    expect(withSqlite(copyOfFixture(), emptyTablesOf)).toEqual([]);
  });

  it('opens whole', async () => {
    const { answers, problems } = await readWorkspace(openApp({ workspacePath: copyOfFixture() }));
    expect(problems).toEqual([]);
    const itemsOf = (name) => answers[name].flatMap((each) => each.items ?? each.turns ?? each);
    const pantry = itemsOf('agents.get').find(({ name }) => name === 'Pantry');

    expect(pantry).toMatchObject({
      card: { version: '2.0.0' },
      cardId: 2,
      approvedCardId: 1,
      waivers: [{ reason: 'It is local.' }],
      trustedKey: expect.stringContaining('P-256'),
      signature: { findings: expect.any(Array) },
    });
    expect(itemsOf('auth.status').map(({ forCard }) => forCard)).toContain(true);
    const texts = itemsOf('chat.turns').map(({ reply }) => answerText(reply));
    expect(texts).toEqual(expect.arrayContaining([answer, 'Pushed']));
    expect(itemsOf('workspace.search').map(({ kind }) => kind)).toEqual(
      expect.arrayContaining(['chat', 'card']),
    );
    expect(answers['traffic.har'][0]).toMatch(/What is in the pantry\?.*malade 订单/s);
    expect(itemsOf('receiver.deliveries')).toMatchObject([{ verdict: 'accepted' }]);
    expect(itemsOf('registries.entries')).toMatchObject([{ name: 'Orders 2', agentId: expect.any(String) }]);
    expect(itemsOf('conformance.run')[0].cells.length).toBeGreaterThan(0);
    expect(itemsOf('scenarios.latestRun')).toMatchObject([{ name: 'Stock', interfaces: [{ passed: 1 }] }]);
    expect(answers['variables.list']).toEqual([{ staging: { shelf: 'top' } }]);
    expect(JSON.stringify(answers['mocks.get'])).toMatch(/Pantry double/);
    expect(itemsOf('teams.list')).toMatchObject([{ name: 'Kitchen', request: 'Breakfast' }]);
    expect(itemsOf('teams.result')).toMatchObject([{ text: answer }]);
  });
});
