import { overflowing, seriousFindings } from './looks';
import { expect, test } from './steps';

// The tabs and pages themselves are in screens.spec.ts.
for (const colorScheme of ['light', 'dark'] as const) {
  test(`no step, menu or dialog has a serious axe-core finding in ${colorScheme}`, async ({
    page,
    user,
    demo,
    host,
  }) => {
    // Between them, the two hosts take each theme at both sizes.
    const isSmall = (host === 'web') === (colorScheme === 'light');
    await page.setViewportSize(isSmall ? { width: 900, height: 600 } : { width: 2560, height: 1440 });
    await page.emulateMedia({ colorScheme });
    const check = async (view, shown) => {
      await expect(shown).toBeVisible();
      expect.soft(await seriousFindings(page), view).toEqual([]);
      await expect
        .configure({ soft: true })
        .poll(() => overflowing(page), view)
        .toEqual([]);
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/${host} ${colorScheme} ${view}.png` });
    };

    await check('first screen', user.button('Try the demo agent'));
    await user.discover(demo.url);
    await check('preview', user.button('Add agent'));
    await user.button('Add agent').click();
    await user.tab('Chat');
    await user.say('Report');
    await expect(user.lastTurn).toContainText('completed');
    await user.say('Fail');
    await expect(user.lastTurn).toContainText('failed');
    await check('chat', user.field('Frame 1'));
    await user.button('Options').click();
    await check('options', user.field('Request metadata'));
    await user.escape();
    await user.button('Binding').click();
    await check('bindings', page.getByRole('menu'));
    await user.escape();
    await user.tab('Tasks');
    await page.getByRole('radio', { name: 'On the agent' }).click();
    await user.button('List tasks').click();
    await page.getByRole('listbox', { name: 'Task list' }).getByRole('option').first().click();
    await check("the agent's tasks", page.getByText('Status message'));
    await user.button('Unfinished tasks').click();
    await user.tab('Push receiver');
    await check('push receiver', user.button('Start the receiver'));
    await user.run('Go to all traffic');
    await page.getByRole('button', { name: 'Agent', exact: true }).click();
    await check('agent picker', user.dialog.getByRole('button', { name: 'Demo agent' }));
    await user.dialog.getByRole('button', { name: 'Demo agent' }).click();
    await expect(user.button('Agent: Demo agent')).toBeFocused();
    await user.pick('Exchange actions', 'Edit and resend');
    await check('resend', user.field('Body'));
    await user.button('Close').click();
    for (const title of [
      'Add from pasted JSON',
      'Add an endpoint',
      'Import a list',
      'Connect to Nacos',
      'New mock',
      'Prune',
    ]) {
      await user.run(title);
      await check(title, user.dialog.getByRole('button', { name: 'Cancel' }));
      await user.button('Cancel').click();
    }
    await user.search('sales');
    await check('palette', user.dialog.getByRole('group', { name: 'Traffic' }));
  });
}

test('the keyboard alone adds an agent, talks to it and changes the theme', async ({ page, user, demo }) => {
  await expect(user.button('Try the demo agent')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+l');
  await expect(user.field('Agent URL')).toBeFocused();
  await page.keyboard.type(`${demo.url}\n`);
  await expect(user.button('Add agent')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(user.agents).toHaveCount(1);

  await user.search('new conv');
  await expect(user.dialog.getByRole('option', { selected: true })).toContainText('New conversation');
  await page.keyboard.press('Enter');
  await expect(user.field('Message')).toBeFocused();
  await page.keyboard.type('Hi\n');
  await expect(user.log).toContainText('You said: Hi');

  await user.search('theme dark');
  await expect(user.dialog.getByRole('option', { selected: true })).toContainText('Theme: dark');
  await page.keyboard.press('Enter');
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
  await expect(user.field('Message')).toBeFocused();
});

test('the focus stays near a control that goes away, and follows the filter', { tag: '@web' }, async ({
  page,
  user,
  demo,
}) => {
  await user.add(demo.url);
  await expect(page.getByRole('main')).toBeFocused();
  await user.tab('Auth');
  await user.field('Header 1 name').fill('X-Team');
  await user.button('Remove header 1').press('Enter');
  await expect(page.locator('form :focus').filter({ has: user.field('Header 1 name') })).toBeVisible();
  await page.keyboard.press('Tab');
  await expect(user.field('Header 1 name')).toBeFocused();

  await page.keyboard.press('ControlOrMeta+f');
  await expect(page.getByRole('searchbox', { name: 'Filter agents' })).toBeFocused();
  await page.keyboard.type('demo\n');
  await expect(page.getByRole('main')).toBeFocused();
});
