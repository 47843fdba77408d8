import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { answerIn, events, startAgent } from '../support/agents';
import { runCli } from '../support/cli';
import { expect, test } from './steps';

test('with the agent gone, search leads to its card, its chat and its traffic', async ({
  page,
  loupe,
  user,
}) => {
  const agent = await startAgent((_, reply) => reply.stream(answerIn('Forty ', 'pomegranates')));
  await user.chatWith(agent.url);
  await user.say('Stock?');
  await expect(user.lastTurn).toContainText('completed');
  await agent.close();
  await loupe.restart();
  await expect(user.agents).toHaveCount(1);

  const hit = (group) => user.dialog.getByRole('group', { name: group }).getByRole('option').first();
  await user.search('Repeats a message');
  await hit('Cards').click();
  await expect(page.getByRole('heading', { name: 'Echo' })).toBeVisible();
  await user.search('pomegranates');
  await hit('Chats').click();
  await expect(user.log).toContainText('Forty pomegranates');
  await user.search('pomegranates');
  await hit('Traffic').click();
  await expect(user.dialog.getByRole('textbox', { name: 'Frame 3' })).toContainText('pomegranates');
});

test('the window shows what a command writes to its workspace @web', async ({ loupe, user }) => {
  const agent = await startAgent((_, reply) => reply.stream(answerIn('Noted')));
  const other = await startAgent();
  await user.chatWith(agent.url);
  await user.say('From the window');
  await expect(user.lastTurn).toContainText('completed');

  const workspace = ['--workspace', join(loupe.home, 'Default.loupe')];
  const { contextId } = events.task('working').task;
  expect(
    await runCli(['send', 'Test agent', 'From a command', '--context', contextId, ...workspace]),
  ).toMatchObject({ code: 0 });
  await expect(user.lastTurn).toContainText(/From a command.*Noted/);
  await runCli(['card', other.url, ...workspace]);
  await expect(user.agents).toHaveCount(2);
});

test('killing the host in the middle of a stream loses nothing that was shown', async ({ loupe, user }) => {
  const agent = await startAgent((_, reply) => {
    let count = 0;
    reply.emit(events.task('working'));
    const timer = setInterval(() => reply.emit(events.chunk(`w${count} `, { append: count++ > 0 })), 2);
    reply.response.on('close', () => clearInterval(timer));
  });
  await user.chatWith(agent.url);
  await user.say('Go');
  await expect(user.log).toContainText('w100 ');
  await loupe.kill();
  const shown = (await user.log.textContent()).match(/w0( w\d+)+/)[0];

  await loupe.restart();
  await user.tab('Chat');
  await expect(user.lastTurn).toContainText(shown);
  await expect(user.lastTurn).toContainText('outcome unknown');
  expect(agent.calls()).toHaveLength(1);
});

test('a workspace is copied, a new one starts empty, and a recent one reopens', async ({
  page,
  loupe,
  user,
}) => {
  async function withPath(command, name) {
    const path = join(loupe.home, name);
    await loupe.choosePath(path);
    await user.pick(/^Workspace/, command);
    if (loupe.host === 'desktop') return;
    await user.field('Path').fill(path);
    await page.keyboard.press('Enter');
    await expect(user.dialog).toBeHidden();
  }

  await user.add((await startAgent(() => {})).url);
  await withPath('Save a copy', 'copy.loupe');
  await expect(page.getByText('Saved a copy')).toBeVisible();
  await withPath('New workspace', 'fresh.loupe');
  await expect(user.button('Try the demo agent')).toBeVisible();
  await withPath('Open workspace', 'copy.loupe');
  await expect(user.agents).toContainText('Test agent');
  await user.pick(/^Workspace/, 'fresh');
  await expect(user.button('Try the demo agent')).toBeVisible();
});

test('pruning deletes the traffic and keeps the chat, and a reload keeps the place', async ({
  page,
  user,
}) => {
  await user.chatWith((await startAgent((_, reply) => reply.stream(answerIn('Kept')))).url);
  await user.say('Go');
  await expect(user.lastTurn).toContainText('completed');
  await user.button('All traffic').click();
  await expect(page.getByRole('listbox', { name: 'Exchanges' })).toContainText('SendStreamingMessage');
  await user.button('Prune').click();
  await user.dialog.getByRole('combobox').selectOption('All of it');
  await user.button('Delete traffic').click();
  await expect(page.getByText('No traffic yet')).toBeVisible();
  await page.reload();
  await expect(user.log).toContainText('Kept');
});

test('a lost connection and a wrong token are each explained', { tag: '@web' }, async ({
  page,
  loupe,
  user,
}) => {
  await expect(user.button('Try the demo agent')).toBeVisible();
  expect(page.url()).not.toContain('token');
  await page.goto(`${page.url()}?token=wrong`);
  await expect(page.getByText('Its token is missing or out of date')).toBeVisible();
  await loupe.restart();
  await expect(user.button('Try the demo agent')).toBeVisible();
  await loupe.kill();
  await expect(page.getByRole('alert')).toContainText('The connection to A2A Loupe is lost');
});

test('a dropped workspace opens, and a file that is none leaves nothing behind', async ({
  page,
  loupe,
  user,
}) => {
  async function drop(name, content) {
    const path = join(loupe.home, name);
    writeFileSync(path, content);
    const dataTransfer = await page.evaluateHandle(
      (file) => {
        const bytes = Uint8Array.from(atob(file.base64), (character) => character.charCodeAt(0));
        const dropped = new DataTransfer();
        dropped.items.add(Object.assign(new File([bytes], file.name), { pathOnDisk: file.path }));
        return dropped;
      },
      { name, path, base64: readFileSync(path, 'base64') },
    );
    await page.getByRole('main').dispatchEvent('drop', { dataTransfer });
  }
  const copies = () => readdirSync(loupe.home).filter((name) => name.startsWith('dropped-'));

  await drop('notes.loupe', 'Only some notes, which are long enough to have a header.');
  await expect(page.getByText(/notes\.loupe is not/)).toBeVisible();
  expect(copies()).toEqual([]);

  await drop('交接.loupe', readFileSync(join(import.meta.dirname, '../fixtures/format-1.loupe')));
  await expect(user.button('Workspace: 交接')).toBeVisible();
  await expect(user.agents.filter({ hasText: 'Pantry' })).toBeVisible();
  expect(copies()).toHaveLength(loupe.host === 'web' ? 1 : 0);
});
