import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cardFor, closedPort, legacyCardFor, sendJson, startServer } from '../support/agents';
import { newSigner } from '../support/signing';
import { downloaded, expect, test } from './steps';

const address = 'https://agent.example.com/a2a';
const card = (overrides = {}) => cardFor(address, overrides);
const asFile = (name, json) => ({
  name,
  mimeType: 'application/json',
  buffer: Buffer.from(JSON.stringify(json)),
});

async function serve(first) {
  const served = { card: first, url: '' };
  const server = await startServer((_request, response) => sendJson(response, served.card));
  served.url = `${server.url}/.well-known/agent-card.json`;
  return served;
}

async function choose(page, open, files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), open()]);
  await chooser.setFiles(files);
}

const openPage = (page, name) =>
  page.getByRole('navigation').getByRole('button', { name, exact: true }).click();

test('a waived finding stays in view and in the report', async ({ page, user }) => {
  await user.add((await serve(card({ version: undefined }))).url);
  await user.button('Waive…').first().click();
  await user.dialog.getByRole('button', { name: 'Waive', exact: true }).click();
  await expect(user.dialog.getByRole('alert')).toContainText('needs a reason');
  await user.field('Reason').fill('Due in <b>March</b>');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'Card', exact: true })).toContainText(
    'Waived Due in <b>March</b>',
  );
  const html = await downloaded(page, () => user.pick('Agent actions', 'Export a report'));
  expect(html).toMatch(/Passed.*Reason: Due in &lt;b&gt;March/s);
});

test('a signature verifies with a pasted key, and fails once the card changes', async ({ page, user }) => {
  const { sign, keySet } = await newSigner();
  const served = await serve(await sign(card()));
  await user.add(served.url);
  await user.button('Verify…').click();
  await user.field('Public key').fill(JSON.stringify(keySet));
  await user.dialog.getByRole('button', { name: 'Verify' }).click();
  await expect(page.getByText('Verified', { exact: true })).toBeVisible();
  served.card = { ...served.card, description: 'Changed.' };
  await user.button('Refresh card').click();
  await expect(page.getByText('Does not verify')).toBeVisible();
});

test('drift from the approved version shows on the agent, in the sidebar and in the fleet', async ({
  page,
  user,
}) => {
  const served = await serve(card());
  await user.add(served.url);
  await user.tab('Versions');
  await user.button('Approve').click();
  await expect(user.button('Withdraw approval')).toBeVisible();
  served.card = cardFor('https://elsewhere.example.com/a2a', { capabilities: {}, description: 'New.' });
  await user.button('Refresh card').click();

  await expect(user.button('Drift: breaking')).toBeVisible();
  await expect(user.agents).toContainText('Drift');
  const changes = page.getByRole('region', { name: 'Changes' });
  await expect(changes).toContainText('no longer offers streaming');
  await changes.getByRole('button', { name: 'security' }).click();
  await expect(page.getByLabel('Card after').locator('.cm-located').first()).toContainText('url');
  expect(await downloaded(page, () => user.button('exact bytes').click())).toBe(JSON.stringify(served.card));

  await openPage(page, 'Fleet');
  await page.getByRole('listbox', { name: 'Fleet' }).getByText('Drift: breaking').click();
  await page.getByRole('button', { name: 'Approve', exact: true }).click();
  await expect(user.agents).not.toContainText('Drift');
});

test('the editor finds faults as you type, fixes, upgrades and saves', async ({ page, user }) => {
  await openPage(page, 'Card editor');
  await user.field('Card JSON').fill('{"name": "Orders",}');
  await expect(page.getByRole('region', { name: 'Findings' })).toContainText('no trailing comma');
  await user
    .field('Card JSON')
    .fill(JSON.stringify(legacyCardFor(address, { defaultInputModes: ['text'] }), null, 2));
  await expect(page.locator('.cm-lintRange-warning')).toHaveText('"text"');
  await user.button('Apply 1 safe fix').click();
  await expect(page.getByText('No findings')).toBeVisible();
  await user.button('Upgrade to 1.0').click();
  await expect(user.dialog.getByLabel('Card after')).toContainText('supportedInterfaces');
  await user.dialog.getByRole('button', { name: 'Upgrade', exact: true }).click();
  const saved = JSON.parse(await downloaded(page, () => user.button('Save').click()));
  expect(saved).toMatchObject({ supportedInterfaces: [{ url: address }], defaultInputModes: ['text/plain'] });
});

test('a saved agent is compared with a file', async ({ page, user }) => {
  await user.add((await serve(card())).url);
  await openPage(page, 'Card diff');
  await user.button('Before:').click();
  await user.dialog.getByRole('option', { name: 'Test agent' }).click();
  await user.button('Use this card').click();
  await user.button('After:').click();
  await choose(page, () => user.button('Open a file').click(), asFile('next.json', card({ skills: [] })));
  await expect(page.getByRole('region', { name: 'Changes' })).toContainText('The skill "echo" was removed.');
  expect(await downloaded(page, () => user.pick('Export', 'JUnit'))).toContain('failures="2"');
});

test('the fleet imports a list and a folder, sorts, filters and cancels', async ({ page, user, loupe }) => {
  let answers = true;
  const server = await startServer(
    ({ path }, response) => answers && sendJson(response, card({ name: `Live ${path[1]}` })),
  );
  const rows = page.getByRole('listbox', { name: 'Fleet' }).getByRole('option');
  await openPage(page, 'Fleet');
  await user.pick('Import', 'A list of URLs');
  await user.dialog.getByRole('button', { name: 'Import' }).click();
  await expect(user.dialog.getByRole('alert')).toContainText('lists no target');
  await user
    .field('URLs')
    .fill(`Name;URL\nA;${server.url}/a/card.json\nB;${server.url}/b/card.json\nC;${await closedPort()}`);
  await user.dialog.getByRole('button', { name: 'Import' }).click();
  await expect(rows).toHaveText([/refused.*Unreachable.*No card/, /Live a/, /Live b/]);
  await page.getByText('1 card could not be read').click();
  await expect(page.getByRole('region', { name: 'Failures' })).toContainText('refused');

  const folder = join(loupe.home, 'cards');
  mkdirSync(folder);
  writeFileSync(
    join(folder, 'old.json'),
    JSON.stringify(legacyCardFor(address, { name: 'Old', version: undefined })),
  );
  await choose(page, () => user.pick('Import', 'A folder of cards'), folder);
  await expect(rows).toHaveCount(4);
  await user.button('Sort by findings').click();
  await expect(rows.first()).toContainText(/Old.*0\.3.*1 error/);

  answers = false;
  await user.button('Validate all').click();
  await expect(page.getByRole('progressbar')).toHaveAttribute('aria-valuenow', '2');
  await user.button('Cancel').click();
  await expect(page.getByText('Cancelled. Validated 1 card')).toBeVisible();
  await server.close();
  await user.button('Refresh all').click();
  await page.getByRole('radio', { name: 'Failing' }).click();
  await expect(rows).toHaveText([/No card/, /Live a.*Unreachable/, /Live b.*Unreachable/]);
  expect(await downloaded(page, () => user.pick('Export', 'HTML report'))).toContain('4 of 4 failed');
});
