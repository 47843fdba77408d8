import { startBent } from '../support/bent-agent';
import { expect, test } from './steps';

const cell = (page, name) => page.getByRole('gridcell', { name });
const whenDone = (user) => expect(user.button('Run checks')).toBeVisible();

test('one click runs the reads, and tasks wait for consent', async ({ page, user, demo }) => {
  await user.add(demo.url);
  await user.tab('Checks');
  await user.button('Run checks').click();
  await expect(cell(page, 'task-not-found on gRPC 0.3: pass')).toBeVisible();
  await cell(page, 'send-basic on JSON-RPC 1.0: skipped').click();
  const detail = page.getByRole('complementary', { name: 'Check' });
  await expect(detail).toContainText('tasks were not allowed');

  await user.button('Run with tasks').click();
  await expect(user.dialog).toContainText('can cost money');
  await expect(user.dialog.getByLabel('Prompt', { exact: true })).toHaveValue('Hello there');
  await user.dialog.getByLabel('Prompt', { exact: true }).fill('Ping from the test');
  await user.button('Allow and run').click();
  await expect(cell(page, 'send-basic on JSON-RPC 1.0: pass')).toBeVisible();
  await whenDone(user);
  await cell(page, 'send-basic on JSON-RPC 1.0').click();
  await detail.getByRole('tab', { name: 'Request' }).click();
  await expect(user.field('Request body')).toContainText('Ping from the test');
  await cell(page, 'send-basic on JSON-RPC 1.0').press('ArrowDown');
  await expect(detail.getByRole('heading', { name: 'stream-basic on JSON-RPC 1.0' })).toBeVisible();
  await page.getByRole('radio', { name: 'Failed' }).click();
  await expect(page.getByText('No check failed')).toBeVisible();
});

test('a failure opens its exchange, and once fixed is rerun, compared and kept', async ({
  page,
  loupe,
  user,
  demo,
}) => {
  let broken = true;
  const agent = await startBent(
    (call) => {
      if (broken && call.method === 'NoSuchMethod') return call.error(-32603);
    },
    { behind: demo.url },
  );
  await user.add(agent.url);
  await user.tab('Checks');
  await user.button('Run checks').click();
  await cell(page, 'rpc-bad-request on JSON-RPC 1.0: fail').click();
  const detail = page.getByRole('complementary', { name: 'Check' });
  await expect(detail).toContainText('An unknown method gave internal-error, not method-not-found.');
  await expect(detail).toContainText('-32603');
  await expect(detail.getByRole('button', { name: 'At fault' })).toContainText('An unknown method');

  broken = false;
  await user.button('Rerun failures').click();
  await expect(cell(page, 'rpc-bad-request on JSON-RPC 1.0: pass')).toBeVisible();
  await page.getByRole('button', { name: 'Compare', exact: true }).last().click();
  await page.getByRole('menu').getByText('reads only').click();
  await page.getByRole('radio', { name: 'Changed' }).click();
  await expect(page.getByText('1 fixed')).toBeVisible();
  await expect(cell(page, / on /)).toHaveCount(1);

  await agent.close();
  await loupe.restart();
  await user.agents.first().click();
  await user.tab('Checks');
  await user.pick('Shown:', 'reads only');
  await expect(cell(page, 'rpc-bad-request on JSON-RPC 1.0: fail')).toBeVisible();
});

test('results show while a probe still waits, and the run can be stopped', async ({ page, user, demo }) => {
  const agent = await startBent(
    (call) => (call.method === 'NoSuchMethod' ? new Promise(() => {}) : undefined),
    { behind: demo.url },
  );
  await user.add(agent.url);
  await user.tab('Checks');
  await user.button('Run checks').click();
  await expect(cell(page, 'task-not-found on JSON-RPC 1.0: pass')).toBeVisible();
  await user.button('Stop').click();
  await expect(page.getByText('Stopped early')).toBeVisible();
  await expect(cell(page, 'rpc-bad-request on JSON-RPC 1.0: fail')).toHaveCount(0);
  await agent.close();
});

test('the fleet is checked, and an agent that is down stops no other', async ({ page, user, demo }) => {
  const gone = await startBent(() => {}, { behind: demo.url });
  await user.add(gone.url);
  await user.add(demo.url);
  await gone.close();
  await user.button('Conformance').click();
  await user.button('Check all').click();
  await user.dialog.getByRole('button', { name: 'Check' }).click();
  await expect(page.getByText('Checked 1 agent, and 1 could not be.')).toBeVisible();
  const rows = page.getByRole('listbox', { name: 'Latest runs' }).getByRole('option');
  await expect(rows.filter({ hasText: 'Bent agent' })).toContainText('refused the connection');
  await expect(page.getByRole('region', { name: 'Not checked' })).toContainText('Bent agent');
  await rows.filter({ hasText: 'Demo agent' }).click();
  await expect(cell(page, 'iface-answers on gRPC 1.0: pass')).toBeVisible();
});
