import { seriousFindings } from './looks';
import { downloaded, expect, test } from './steps';

test('a conversation becomes a scenario, which is edited, run on every binding and reported', async ({
  page,
  user,
  demo,
}) => {
  await user.chatWith(demo.url);
  await user.say('Book a table');
  await expect(user.lastTurn).toContainText('input-required');
  await user.say('four');
  await expect(user.lastTurn).toContainText('completed');
  await user.button('Save as a scenario').click();
  await user.dialog.getByRole('button', { name: 'Save' }).click();

  const run = page.getByRole('button', { name: 'Run', exact: true });
  const second = page.getByRole('group', { name: 'Turn 2' });
  await second.getByRole('textbox', { name: 'Text to send' }).fill('{{guests}}');
  await second.getByRole('button', { name: 'Add an expectation' }).click();
  await page.getByRole('menuitem', { name: 'Text matches' }).click();
  await user.field('Text matches').fill('for (four');
  await run.click();
  await expect(page.getByRole('alert')).toContainText('Turn 2, expectation 3: Invalid regular expression');
  await user.tab('Card');
  await user.tab('Scenarios');
  await user.field('Text matches').fill('for four');
  await run.click();
  await expect(page.getByRole('alert')).toContainText('no value for {{guests}}');

  await user.pick('Variables', 'New variable set');
  await user.dialog.getByLabel('Name', { exact: true }).fill('staging');
  await user.dialog.getByLabel('Variables, one a line').fill('guests=four');
  await user.dialog.getByRole('button', { name: 'Save' }).click();
  await page.getByLabel('All bindings').check();
  await user.field('Repeats').fill('3');
  await run.click();
  const results = page.getByRole('table', { name: 'Results' });
  await expect(results.getByText('3 of 3 passed (100%)')).toHaveCount(6);

  await user.field('Text matches').fill('for five');
  await page.getByLabel('All bindings').uncheck();
  await run.click();
  await expect(results).toContainText('0 of 3 passed');
  await expect(results).toBeInViewport({ ratio: 1 });
  await expect(results).toContainText('The text is "Booked a table for four."');
  expect(await seriousFindings(page)).toEqual([]);
  await user.button('Show the exchange').click();
  await expect(user.dialog).toContainText('SendStreamingMessage');
  await user.escape();
  expect(await downloaded(page, () => user.pick('Report', 'HTML report'))).toContain('1 failed scenario');
});

test('a workspace is exported, and imported again after a preview', async ({ page, user, demo }) => {
  await user.add(demo.url);
  await user.tab('Scenarios');
  await expect(page.getByText('No scenarios yet')).toBeVisible();
  await user.button('New scenario').click();
  await page.getByLabel('Name', { exact: true }).fill('Smoke');
  await user.field('Text to send').fill('Hello');
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  const list = page.getByRole('navigation', { name: 'Scenarios' });
  await expect(list).toHaveText('Smoke');
  const text = await downloaded(page, () => user.pick('Workspace', 'Export the workspace'));

  async function choose(content) {
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      user.pick('Workspace', 'Import an export'),
    ]);
    await chooser.setFiles({ name: 'team.json', mimeType: 'application/json', buffer: Buffer.from(content) });
  }
  await choose(text.replace('"turns"', '"turn"'));
  await expect(page.getByText(/no field "turn" here \(line \d+/)).toBeVisible();
  await choose(
    text
      .replace('"Hello"', '"Goodbye"')
      .replace('"source"', '"settings": {"skipTlsVerification": true}, "source"'),
  );
  await expect(user.dialog).toContainText(/The scenario "Smoke".*It stays on/);
  await user.dialog.getByRole('button', { name: 'Import' }).click();
  await expect(user.field('Text to send')).toHaveValue('Goodbye');
  await expect(user.agents).toHaveCount(1);

  await user.pick('Scenario actions', 'Delete scenario');
  await user.dialog.getByRole('button', { name: 'Delete' }).click();
  await expect(page.getByText('No scenarios yet')).toBeVisible();
});
