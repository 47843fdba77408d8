import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { cardFor, events, startAgent } from '../support/agents';
import { marker, startHostileAgent } from '../support/hostile';
import { expect, test } from './steps';

test('markup from an agent stays text on every screen @web', async ({ loupe: { page }, user }) => {
  async function expectInert() {
    await expect(page.getByText(marker).first()).toBeVisible();
    await expect(
      page.locator('img[src=x], body script:not([src]), [href^="javascript"], iframe'),
    ).toHaveCount(0);
    await expect(page.getByText('a fault in A2A Loupe')).toHaveCount(0);
    expect(await page.evaluate(() => window.pwned)).toBeUndefined();
  }
  const agent = await startHostileAgent();
  await user.discover(agent.url);
  await expectInert();
  await user.button('Add agent').click();
  await user.tab('Chat');
  for (const text of ['Go', 'refuse']) {
    await user.say(text);
    await expect(user.lastTurn).toContainText(text === 'Go' ? 'window.pwned' : 'error -32603');
    await expectInert();
  }
  const tabs = page.getByRole('tablist').first().getByRole('tab');
  for (let index = 0; index < (await tabs.count()); index++) {
    await tabs.nth(index).click();
    await expectInert();
  }
  for (const name of ['Fleet', 'All traffic']) {
    await user.button(name).first().click();
    await expectInert();
  }
  await user.search(marker);
  await expect(user.dialog).toContainText(marker);
  await expectInert();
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
