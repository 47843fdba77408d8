import { commands } from '../../shared/commands';
import { startFakeNacos } from '../support/nacos/fake.js';
import { operate } from '../support/nacos/operator.js';
import { startReplica } from '../support/nacos/services';
import { overflowing, seriousFindings } from './looks';
import { expect, test } from './steps';

const chinese = '订单履约与跨境物流异常处理智能体（华东区生产环境灰度发布第二批次）';
const unbroken = 'InternationalFulfilment'.repeat(6);

/** Every tab and page has a command, so a new one joins this table by itself. Tabs come first. */
const screens = commands.filter(({ menu }) => menu === 'Go');

const looks = [
  { width: 900, height: 600, colorScheme: 'light' },
  { width: 2560, height: 1440, colorScheme: 'light' },
  { width: 2560, height: 1440, colorScheme: 'dark' },
  { width: 900, height: 600, colorScheme: 'dark' },
] as const;

/** Gives each screen something to show, and ends on an agent that has every tab. */
async function fillWorkspace(page, user, demo) {
  const nacos = await startFakeNacos();
  const operator = await operate(nacos, 'sales');
  const replica = await startReplica({ card: { name: unbroken, description: undefined } });
  await operator.register(unbroken, replica, { agent_url: replica.url });
  await operator.register('demo', { port: Number(new URL(demo.url).port) }, { agent_url: demo.url });
  await user.button('Order and stock').click();
  await expect(page.getByRole('main')).toContainText('Stock is reserved');
  await user.run('Connect to Nacos');
  await user.scanNacos(nacos);
  await page.getByRole('checkbox', { name: 'All 2 agents' }).click();
  await user.button(/^Add 2/).click();

  const agent = user.agents.filter({ hasText: 'demo · Nacos' });
  await agent.click();
  await user.run('Rename agent');
  await user.dialog.getByRole('textbox').fill(chinese + unbroken);
  await page.keyboard.press('Enter');
  await user.tab('Chat');
  await user.say(`${chinese} ${unbroken}`);
  await expect(user.lastTurn).toContainText('completed');
  await user.say('Book a table');
  await expect(user.lastTurn).toContainText('input-required');
  await user.button('Save as a scenario').click();
  await user.dialog.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('tab', { name: 'Scenarios', selected: true })).toBeVisible();
  await user.tab('Compare');
  await user.field('Text to compare').fill(unbroken);
  await user.button('Compare bindings').click();
  await expect(page.getByText('interfaces agree')).toBeVisible();
  await user.run('Run the checks');
  await expect(user.button('Run checks')).toBeVisible();
  await user.run('Open the card in the editor');
  await expect(page.getByRole('heading', { name: 'Card editor' })).toBeVisible();
  await agent.click();
  await user.run('Mock this agent');
  await expect(page.getByRole('list', { name: 'Mocks' })).toBeVisible();
  await agent.click();
  return nacos;
}

test('every tab and page is reached by keyboard, fits the window and passes axe', { tag: '@web' }, async ({
  page,
  user,
  demo,
}) => {
  const nacos = await fillWorkspace(page, user, demo);
  const main = page.getByRole('main');

  for (const { id, title } of screens) {
    await user.run(title);
    await expect(main.and(page.locator(':focus-within')), `the focus after ${id}`).toBeVisible();
    await expect(main.getByText('Loading…')).toHaveCount(0);
    for (const { colorScheme, ...size } of looks) {
      const view = `${id} at ${size.width} in ${colorScheme}`;
      await page.setViewportSize(size);
      await page.emulateMedia({ colorScheme });
      await expect
        .configure({ soft: true })
        .poll(() => overflowing(page), view)
        .toEqual([]);
      expect.soft(await seriousFindings(page), view).toEqual([]);
      if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${view}.png` });
    }
  }
  await nacos.close();
});

test('the overflow check sees a box that cuts its content off', { tag: '@web' }, async ({ page, user }) => {
  await user.button('Try the demo agent').evaluate((button) => {
    Object.assign(button.style, { minWidth: '3000px' });
  });
  expect(await overflowing(page)).not.toEqual([]);
});

test('a low window keeps room for six agents, and Send is not under a toast', async ({
  page,
  user,
  demo,
}) => {
  await page.setViewportSize({ width: 900, height: 600 });
  await user.chatWith(demo.url);
  await user.run('Refresh card');
  const toast = await page.getByText('The card is unchanged.').locator('../..').boundingBox();
  const send = await user.button('Send').boundingBox();
  expect(send.x + send.width).toBeLessThan(toast.x);
  const list = await page.getByRole('listbox', { name: 'Agents' }).boundingBox();
  expect(list.height).toBeGreaterThanOrEqual(6 * (await user.agents.boundingBox()).height);
});
