import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, it } from 'vitest';
import { Workspace } from '#main/workspace/workspace';
import { answerIn, events, startAgent } from '../../support/agents';
import { openApp, tempDir } from '../../support/app';
import { startCli } from '../../support/cli';

const all = { offset: 0, limit: 100 };

async function withHistory() {
  const app = openApp();
  const agent = await startAgent((_request, reply) =>
    reply.stream(answerIn('A mar', 'malade 订单\0\ud800 jar')),
  );
  const { id: agentId } = await app.add(agent.url);
  const turn = await app.ask(agentId, 'Nul\0 and "quotes"');
  return { app, agent, agentId, turn };
}

describe('a workspace', () => {
  it('reopens whole, with no request, and can be searched', async () => {
    const { app: first, agent, agentId, turn } = await withHistory();
    await first.close();
    const requests = agent.requests.length;

    const app = openApp({ home: first.home });
    expect((await app.call('agents.get', { agentId })).card.name).toBe('Test agent');
    expect(await app.turnWhen(turn.id)).toEqual(turn);
    expect(turn.text).toBe('A marmalade 订单\0\ud800 jar');
    expect((await app.call('traffic.list', { agentId, ...all })).total).toBe(3);
    for (const query of ['MARMALADE', '订单', '"quotes"']) {
      expect(await app.call('workspace.search', { query })).toMatchObject([
        { kind: 'chat', turnId: turn.id },
      ]);
    }
    expect(await app.call('workspace.search', { query: 'repeats a' })).toMatchObject([
      { kind: 'card', agentId },
    ]);
    expect((await app.call('workspace.searchTraffic', { query: 'malade' })).hits).toMatchObject([
      { turnId: turn.id, frame: 2 },
    ]);
    expect(agent.requests).toHaveLength(requests);
  });

  it('saves a copy, starts anew and goes back, and never overwrites', async () => {
    const { app, turn } = await withHistory();
    const { path: copy } = await app.call('workspace.saveCopy', { path: join(app.home, 'copy') });
    await app.call('workspace.create', { path: ` "${join(app.home, 'new.loupe')}" ` });
    expect((await app.call('agents.list', all)).total).toBe(0);
    for (const name of ['workspace.create', 'workspace.saveCopy']) {
      await expect(app.call(name, { path: copy })).rejects.toThrow('exists already');
    }
    await app.call('workspace.open', { path: copy });
    expect(await app.turnWhen(turn.id)).toEqual(turn);
    expect((await app.call('app.info')).recent).toEqual(
      ['new.loupe', 'Default.loupe'].map((name) => join(app.home, name)),
    );
  });

  it('prunes traffic and keeps the chat', async () => {
    const { app, turn } = await withHistory();
    expect(await app.call('workspace.prune', { olderThanDays: 1 })).toEqual({ exchanges: 0 });
    expect(await app.call('workspace.prune', { olderThanDays: 0 })).toEqual({ exchanges: 3 });
    expect(await app.call('workspace.trafficBytes')).toBe(0);
    expect(await app.turnWhen(turn.id)).toEqual(turn);
  });

  it('finds the same chats, latest first, before and after they are indexed, however long', async () => {
    const app = openApp();
    const answers = ['A quince.', `${'pear '.repeat(50_000)}QUINCE`, 'A plum.', 'Quinces.'];
    const waiting = [...answers];
    const agent = await startAgent((_request, reply) => reply.stream(answerIn(waiting.shift())));
    const { id: agentId } = await app.add(agent.url);
    for (const _ of answers) await app.ask(agentId, 'Fruit?');

    const first = await app.call('workspace.search', { query: 'quince' });
    expect(first.map(({ turnId }) => turnId)).toEqual([4, 2, 1]);
    expect(await app.call('workspace.search', { query: 'quince' })).toEqual(first);
  });

  it('forgets a removed agent in its search too', async () => {
    const { app, agentId } = await withHistory();
    expect(await app.call('workspace.search', { query: 'marmalade' })).toHaveLength(1);
    await app.call('agents.remove', { agentId });
    expect(await app.call('workspace.search', { query: 'marmalade' })).toEqual([]);
    expect((await app.call('traffic.list', all)).total).toBe(0);
  });

  it('keeps all that was shown when the process is killed in mid-stream', async () => {
    const agent = await startAgent((_request, reply) => {
      reply.emit(events.task('working'), events.chunk('0 '));
      let count = 0;
      const timer = setInterval(() => reply.emit(events.chunk(`${++count} `, { append: true })), 2);
      reply.response.on('close', () => clearInterval(timer));
    });
    const workspacePath = join(tempDir(), 'killed.loupe');
    const cli = startCli(['send', agent.url, 'count', '--workspace', workspacePath]);
    await expect.poll(() => cli.output.stdout).toContain(' 50 ');

    const beside = openApp({ workspacePath });
    expect((await beside.call('chat.turn', { turnId: 1 })).phase).toBe('running');
    await beside.close();
    cli.child.kill('SIGKILL');
    const { stdout } = await cli.result;

    const turn = await openApp({ workspacePath }).turnWhen(1);
    expect(turn.text.slice(0, stdout.length)).toBe(stdout);
    expect(turn).toMatchObject({
      phase: 'unknown',
      problem: { code: 'interrupted' },
      reply: { taskId: 'task-1' },
    });
  });
});

describe('a file that is refused stays untouched', () => {
  const sql = (statement) => (path) => {
    const database = new DatabaseSync(path);
    database.exec(statement);
    database.close();
  };

  it.each([
    ['a newer format', sql('PRAGMA user_version = 99'), /newer A2A Loupe/],
    ["another program's database", sql('PRAGMA application_id = 7'), /another program/],
    ['a truncated file', (path) => truncateSync(path, 40_000), /damaged/],
    ['a text file', (path) => writeFileSync(path, '{"name": "a card"}'), /not an A2A Loupe workspace/],
    ['an empty file', (path) => writeFileSync(path, ''), /is empty/],
  ])('%s', async (_kind, spoil, message) => {
    const home = tempDir();
    const path = join(home, 'Default.loupe');
    Workspace.create(path).close();
    spoil(path);
    const before = readFileSync(path);

    const app = openApp({ home });
    expect((await app.call('app.info')).notice).toMatch(message);
    await expect(app.call('workspace.open', { path })).rejects.toThrow(message);
    expect((await app.call('agents.list', all)).total).toBe(0);
    expect(readFileSync(path).equals(before)).toBe(true);
  });
});
