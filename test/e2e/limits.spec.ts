import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { cardFor, events, startAgent } from '../support/agents';
import { hostileText, marker, startHostileAgent } from '../support/hostile';
import { startFakeNacos } from '../support/nacos/fake.js';
import { operate } from '../support/nacos/operator.js';
import { startModel, toolCall } from '../support/teams';
import { overflowing } from './looks';
import { expect, test } from './steps';

/** The text has got into `view`, and has done nothing there. */
async function expectInert(page, view = page) {
  await expect(view.getByText(marker).first()).toBeVisible();
  await expect(page.locator('img[src=x], body script:not([src]), [href^="javascript"], iframe')).toHaveCount(
    0,
  );
  await expect(page.getByText('a fault in A2A Loupe')).toHaveCount(0);
  expect(await page.evaluate(() => window.pwned)).toBeUndefined();
  expect(await page.locator('body').innerText()).not.toContain('\u202e');
  await expect.poll(() => overflowing(page)).toEqual([]);
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${Date.now()}.png` });
}

test('markup from an agent stays text on its own screens @web', async ({ loupe: { page }, user }) => {
  const agent = await startHostileAgent();
  await user.discover(agent.url);
  await expectInert(page);
  await user.button('Add agent').click();
  await user.tab('Chat');
  for (const text of ['Go', 'refuse']) {
    await user.say(text);
    await expect(user.lastTurn).toContainText(text === 'Go' ? 'window.pwned' : 'error -32603');
    await expectInert(page);
  }
  const tabs = page.getByRole('tablist').first().getByRole('tab');
  for (let index = 0; index < (await tabs.count()); index++) {
    await tabs.nth(index).click();
    await expectInert(page);
  }
  for (const name of ['Fleet', 'All traffic']) {
    await user.button(name).first().click();
    await expectInert(page);
  }
  await user.search(marker);
  await expect(user.dialog).toContainText(marker);
  await expectInert(page);
  expect(agent.requests.map(({ path }) => path)).not.toContain('/unasked');
});

test('markup stays text in conformance, teams, mocks and registries @web', async ({
  loupe: { page },
  user,
}) => {
  const main = page.getByRole('main');
  const agent = await startHostileAgent();
  await user.chatWith(agent.url);
  await user.say('Go');
  await expect(user.lastTurn).toContainText('completed');

  await user.pick('More actions', 'Replay this conversation as a mock');
  await expect(page.getByText('No requests yet')).toBeVisible();
  const mockUrl = await main.getByText(/^http:\/\/127\.0\.0\.1:\d+$/).innerText();
  const message = { messageId: hostileText, role: hostileText, parts: [{ [hostileText]: hostileText }] };
  await fetch(`${mockUrl}/rpc`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', 'A2A-Version': '1.0' },
    body: JSON.stringify({ jsonrpc: '2.0', id: hostileText, method: 'SendMessage', params: { message } }),
  });
  await expectInert(page, page.getByRole('region', { name: 'Request', exact: true }));
  for (const tab of ['Replies', 'Card', 'Settings']) {
    await user.tab(tab);
    await expectInert(page, main);
  }

  await user.run('Check all agents');
  await user.dialog.getByRole('button', { name: 'Check' }).click();
  await expect(main).toContainText('Checked 1 agent');
  await expectInert(page, main);
  await page.getByRole('listbox', { name: 'Latest runs' }).getByRole('option').click();
  await page.getByRole('gridcell', { name: /^iface-answers on HTTP.*fail/ }).click();
  await expectInert(page, page.getByRole('complementary', { name: 'Check' }));

  const model = await startModel((step, { json }) =>
    step > 0
      ? hostileText
      : [
          toolCall(hostileText, hostileText, 'unknown'),
          toolCall(json.tools[0].function.name, { message: hostileText }),
        ],
  );
  await user.run('New team');
  await user.field('Name').fill('Crew');
  await page.getByRole('radio', { name: 'Lead' }).click();
  await user.button('Add a member').click();
  await expectInert(page, user.dialog);
  await user.dialog.getByRole('button', { name: marker }).click();
  await user.field('Endpoint').fill(model.url);
  await user.field('Model').fill('scripted');
  await user.field('Usual request').fill('Go');
  await expectInert(page, main);
  await user.button('Save').click();
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await expectInert(page, page.getByRole('region', { name: 'Result' }));
  const timeline = page.getByRole('list', { name: 'Timeline' });
  for (const [row, shows] of [
    ['Lead', 'Refused'],
    [marker, 'Received'],
  ]) {
    await timeline.getByRole('button', { name: row }).first().click();
    await expect(timeline).toContainText(shows);
    await expectInert(page, timeline);
  }

  const nacos = await startFakeNacos();
  const operator = await operate(nacos, 'sales');
  await operator.register('shop', agent, { agent_url: agent.url, [hostileText]: hostileText });
  await user.run('Connect to Nacos');
  await user.scanNacos(nacos);
  await expectInert(page, page.getByRole('listbox', { name: 'Scan results' }));
  const instances = page.getByRole('list', { name: 'Instances' });
  await instances.getByText('Metadata').click();
  await expectInert(page, instances);
  await nacos.close();
  expect(agent.requests.map(({ path }) => path)).not.toContain('/unasked');
});

test('10,000 skills and 10,000 artifacts leave the window usable @web', async ({ loupe: { page }, user }) => {
  const numbers = [...Array(10_001).keys()];
  const skills = numbers
    .slice(1)
    .map((n) => ({ id: `s${n}`, name: `Skill ${n}`, description: 'A job.', tags: ['t'] }));
  const chunks = numbers.map((n) => events.chunk(`Piece ${n}`, { artifactId: `a${n}`, lastChunk: true }));
  const agent = await startAgent((_request, reply) => reply.emit(events.task('working'), ...chunks), {
    card: (origin) => cardFor(`${origin}/rpc`, { skills }),
  });
  await user.add(agent.url);
  await expect(page.getByText('Skill 1', { exact: true })).toBeVisible();
  await user.tab('Chat');
  await user.say('Go');
  await expect(page.getByText('past the limit of 10,000 artifacts').first()).toBeVisible();
  // What is out of sight is not in the page.
  expect(await page.locator('*').count()).toBeLessThan(20_000);
});

test('a read-only workspace shows its chats, and says why it sends nothing @web', async ({ loupe, user }) => {
  const agent = await startAgent((_request, reply) => reply.stream([events.message('Marmalade')]));
  await user.chatWith(agent.url);
  await user.say('What is there?');
  await expect(user.lastTurn).toContainText('Marmalade');
  await loupe.kill();
  chmodSync(join(loupe.home, 'Default.loupe'), 0o444);
  await loupe.restart();

  await expect(loupe.page.getByText('This workspace is read-only')).toBeVisible();
  await user.agents.first().click();
  await user.tab('Chat');
  await expect(user.lastTurn).toContainText('Marmalade');
  await user.say('More');
  await expect(loupe.page.getByText('Default.loupe is read-only')).toBeVisible();
  await expect(user.field('Message')).toHaveValue('More');
});
