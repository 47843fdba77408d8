import { readFile } from 'node:fs/promises';
import { answerIn, events, startAgent } from '../support/agents';
import { createPki } from '../support/pki';
import { seriousFindings } from './looks';
import { expect, test } from './steps';

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const rows = (page, name) => page.getByRole('listbox', { name, exact: true }).getByRole('option');

async function expectAccessible(page) {
  expect(await seriousFindings(page)).toEqual([]);
}

/** Its second chunk comes once the first has shown, with a part that is two things at once. */
async function faultyChat(user) {
  const [task, first, second, end] = answerIn('Hello ', 'needle');
  second.artifactUpdate.artifact.parts[0].url = 'https://agent.test/file';
  let finish: () => void;
  const agent = await startAgent(({ json }, reply) => {
    if (!json) return reply.error(-32700, 'That is not JSON.');
    if (json.params.message.parts[0].text === 'Sound') return reply.stream([events.message('Fine')]);
    reply.emit(task, first);
    finish = () => reply.stream([second, end]);
  });
  await user.chatWith(agent.url);
  await user.say('Hi');
  await expect(user.lastTurn).toContainText('Hello');
  finish();
  await expect(user.lastTurn).toContainText('Hello needle');
  await expect(user.lastTurn).toHaveAttribute('aria-busy', 'false');
  return agent;
}

test('a finding shows on its exchange and its frame, and the waterfall shows the gap', async ({
  loupe: { page },
  user,
}) => {
  const agent = await faultyChat(user);
  await expect(rows(page, 'Frames').nth(2)).toContainText('1 finding');
  await user.tab('Findings');
  await page
    .getByRole('region', { name: 'Findings' })
    .getByRole('button', { name: 'Show the bytes' })
    .click();
  await expect(rows(page, 'Frames').nth(2)).toHaveAttribute('aria-selected', 'true');
  await expect(page.getByRole('tabpanel', { name: 'Response' })).toContainText(
    'A part has text and url at once.',
  );

  await user.button('Copy the trace id').click();
  await expect.poll(() => clipboard(page)).toBe(agent.calls()[0].headers.traceparent.split('-')[1]);

  await user.tab('Timing');
  await expect(page.getByRole('table', { name: 'Waterfall' }).getByRole('rowheader')).toContainText([
    'Connecting',
    'First byte',
    'Frames 1–2',
    'Frames 3–4',
  ]);
  await expectAccessible(page);
});

test('the traffic is filtered, searched and exported', async ({ loupe: { page }, user }) => {
  await faultyChat(user);
  await user.say('Sound');
  await expect(user.lastTurn).toContainText('Fine');
  await user.button('All traffic').click();
  await expect(rows(page, 'Exchanges').first()).toBeVisible();
  await user.pick('Method', 'SendStreamingMessage');
  await expect(rows(page, 'Exchanges')).toHaveCount(2);
  await user.button('Has findings').click();
  await expect(rows(page, 'Exchanges')).toHaveText([/1 finding/]);

  const download = page.waitForEvent('download');
  await user.button('Export all').click();
  expect(JSON.parse(await readFile(await (await download).path(), 'utf8')).log.entries).toHaveLength(1);

  await page.getByRole('searchbox', { name: 'Search traffic' }).fill('NEEDLE');
  await rows(page, 'Matching exchanges').click();
  await expect(rows(page, 'Frames').nth(2)).toHaveAttribute('aria-selected', 'true');
  await expectAccessible(page);
  await user.pick('Binding', 'gRPC');
  await expect(page.getByText('Nothing matches')).toBeVisible();
});

test('a request is copied, broken, sent again and compared with the original', async ({
  loupe: { page },
  user,
}) => {
  const agent = await faultyChat(user);
  await user.pick('Exchange actions', 'Copy as cURL');
  await expect.poll(() => clipboard(page)).toContain(`--url '${agent.url}/rpc'`);

  await user.pick('Exchange actions', 'Edit and resend');
  await user.dialog.getByRole('textbox', { name: 'Headers' }).fill('no colon');
  await user.button('Resend').click();
  await expect(user.dialog).toContainText('Line 1 of the headers has no colon.');
  await user.dialog.getByRole('textbox', { name: 'Headers' }).fill('Content-Type: application/json');
  await user.dialog.getByRole('textbox', { name: 'Body' }).fill('[not json');
  await user.button('Resend').click();
  await expect(user.dialog).toContainText('That is not JSON.');
  expect(agent.calls()[1].body).toBe('[not json');
  await expectAccessible(page);

  await user.dialog.getByRole('button', { name: 'Exchange actions' }).click();
  await page.getByRole('menuitem', { name: 'Compare with the original' }).click();
  await expect(user.dialog.getByLabel('Exchange before')).toContainText('SendStreamingMessage');
  await expect(user.dialog.getByLabel('Exchange after')).toContainText('[not json');
});

test('the certificate chain of a card fetch is shown', async ({ loupe: { page }, user }) => {
  const agent = await startAgent(() => {}, { tls: createPki().server });
  await user.discover(agent.url);
  await page.getByRole('button', { name: 'Skip TLS verification' }).first().click();
  await user.button('Add agent').click();
  await user.tab('Traffic');
  await user.tab('TLS');
  await expect(page.getByRole('region', { name: 'TLS' })).toContainText(
    /Not trusted.*Client certificateNot sent.*CN=Test Root CA/,
  );
});
