import axe from 'axe-core';
import { expect, test } from './steps';

async function expectNoSeriousFinding(page, view) {
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  const serious = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
  expect.soft(serious, view).toEqual([]);
}

for (const colorScheme of ['light', 'dark'] as const) {
  test(`no view has a serious axe-core finding in ${colorScheme}`, async ({ page, user, demo }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.evaluate(axe.source);
    const check = async (view, shown) => {
      await expect(shown).toBeVisible();
      await expectNoSeriousFinding(page, view);
    };

    await check('first screen', user.button('Try the demo agent'));
    await user.discover(demo.url);
    await check('preview', user.button('Add agent'));
    await user.button('Add agent').click();
    await check('card', user.field('Card JSON'));
    await user.tab('Chat');
    await user.say('Report');
    await expect(user.lastTurn).toContainText('completed');
    await user.say('Fail');
    await expect(user.lastTurn).toContainText('failed');
    await check('chat', user.field('Frame 1'));
    await user.button('Options').click();
    await check('options', user.field('Request metadata'));
    await page.keyboard.press('Escape');
    await user.button('Binding').click();
    await check('bindings', page.getByRole('menu'));
    await page.keyboard.press('Escape');
    await user.tab('Traffic');
    await check('traffic', user.field('Frame 1'));
    await user.tab('Tasks');
    await check('tasks', page.getByRole('list', { name: 'Timeline' }));
    await page.getByRole('radio', { name: 'On the agent' }).click();
    await user.button('List tasks').click();
    await page.getByRole('listbox', { name: 'Task list' }).getByRole('option').first().click();
    await check("the agent's tasks", page.getByText('Status message'));
    await user.tab('Compare');
    await check('compare', user.button('Compare bindings'));
    await user.tab('Auth');
    await check('auth', user.button('Save headers'));
    await user.tab('Settings');
    await check('settings', user.button('Rename'));
    await user.button('Network').click();
    await check('network', user.button('Trust a CA file'));
    await user.button('Unfinished tasks').click();
    await check('unfinished tasks', page.getByText('Nothing is unfinished'));
    await user.tab('Push receiver');
    await check('push receiver', user.button('Start the receiver'));
    await user.search('sales');
    await check('palette', user.dialog.getByRole('group', { name: 'Traffic' }));
  });
}

test('the keyboard alone adds an agent, talks to it and changes the theme', async ({ page, user, demo }) => {
  await expect(user.button('Try the demo agent')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+l');
  await expect(user.field('Agent URL')).toBeFocused();
  await page.keyboard.type(`${demo.url}\n`);
  await user.button('Add agent').press('Enter');
  await expect(user.agents).toHaveCount(1);

  await user.search('new conv');
  await page.keyboard.press('Enter');
  await expect(user.field('Message')).toBeFocused();
  await page.keyboard.type('Hi\n');
  await expect(user.log).toContainText('You said: Hi');

  await user.search('theme dark');
  await page.keyboard.press('Enter');
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
  await expect(user.field('Message')).toBeFocused();
});
