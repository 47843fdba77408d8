import { closedPort, startServer } from '../support/agents';
import { startFakeNacos } from '../support/nacos/fake.js';
import { operate } from '../support/nacos/operator.js';
import { gatewayMetadata, startGateway, startReplica } from '../support/nacos/services';
import { test as base, expect } from './steps';

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  nacos: async ({}, use) => {
    const nacos = await startFakeNacos();
    await use(Object.assign(nacos, { operator: await operate(nacos, 'sales') }));
    await nacos.close();
  },
});

const exactly = (page, name) => page.getByRole('button', { name, exact: true });
const resultsOn = (page) => page.getByRole('listbox', { name: 'Scan results' }).getByRole('option');

async function connectAndScan(page, user, nacos) {
  await user.button('Registries').click();
  await user.button('Connect to Nacos').click();
  await user.field('Addresses').fill(nacos.origin.replace('http://', ' '));
  await user.field('User name').fill(nacos.username);
  await page.getByLabel('Password').fill('not-the-password');
  await user.button('Test connection').click();
  await expect(user.dialog.getByRole('alert')).toContainText('Nacos refused the login of nacos.');
  await page.getByLabel('Password').fill(nacos.password);
  await user.button('Test connection').click();
  await expect(user.dialog).toContainText('Connected to Nacos 3.1.0.');
  await page.getByRole('combobox', { name: 'Namespace' }).selectOption('sales');
  await user.button('Save and scan').click();
}

test('connect, scan, add, chat, stop an instance, and see it go', async ({ loupe, user, nacos }) => {
  const { page } = loupe;
  const replicas = await Promise.all([startReplica(), startReplica()]);
  for (const replica of replicas)
    await nacos.operator.register('orders', replica, { agent_url: replica.url });
  await nacos.operator.register('stock', await startGateway(['stock']), gatewayMetadata());
  await nacos.operator.publishAgent({ ...replicas[0].card, name: 'Retired', url: await closedPort() });
  await connectAndScan(page, user, nacos);

  const results = resultsOn(page);
  await expect(results).toHaveText([
    /Orders 2.*Live card · 2 instances.*Healthy/,
    /Retired.*Nacos's card.*Down/,
    /stock.*gateway/,
  ]);
  await user.field('Capability or tag').fill('forecast');
  await expect(results).toHaveText([/stock/]);
  await user.field('Capability or tag').fill('');
  await page.getByRole('combobox', { name: 'Health' }).selectOption('healthy');
  await page.getByRole('checkbox', { name: 'All 2 agents' }).click();
  await user.button('Add 2 ticked').click();
  await expect(user.agents).toHaveText([/Orders 2/, /stock/]);

  await user.agents.first().click();
  await user.tab('Instances');
  const instances = page.getByRole('list', { name: 'Instances' }).getByRole('listitem');
  const [leaving, staying] = replicas;
  await instances
    .filter({ hasText: `:${leaving.port}` })
    .getByRole('button', { name: 'Call this one' })
    .click();
  await expect(user.button('Chosen')).toBeVisible();
  await user.tab('Chat');
  await user.say('Hello');
  await expect(user.lastTurn).toContainText(leaving.answer);

  await user.tab('Instances');
  await exactly(page, 'Watch').click();
  await leaving.close();
  await nacos.operator.deregister('orders', leaving);
  await expect(instances).toHaveText([new RegExp(`:${staying.port}`)]);
  await nacos.operator.deregister('orders', staying);
  await expect(page.getByText('No instances')).toBeVisible();
  await expect(user.agents.first()).toContainText('Unreachable');

  // The watch goes on asking until then.
  await loupe.stop();
  const asked = nacos.requests.length;
  await loupe.restart();
  await user.button('Registries').click();
  await expect(results).toHaveCount(3);
  expect(nacos.requests.slice(asked), 'requests on opening the workspace').toEqual([]);
});

test('a gateway is ticked from the keyboard, and asked for another target agent', async ({
  loupe,
  user,
  nacos,
}) => {
  const { page } = loupe;
  await nacos.operator.register('stock', await startGateway(['stock', 'prices']), gatewayMetadata());
  await connectAndScan(page, user, nacos);
  await expect(resultsOn(page)).toHaveCount(1);
  await page.getByRole('listbox', { name: 'Scan results' }).press('Space');
  await user.button('Add 1 ticked').click();
  await user.button('Open chat').click();

  await user.say('How many?');
  await expect(user.lastTurn).toContainText('stock got "How many?"');
  await user.button(/options/i).click();
  await user.field('Target agent id').fill('prices');
  await user.escape();
  await user.say('How much?');
  await expect(user.lastTurn).toContainText('prices got "How much?"');
});

test('a scan shows results as they come, and can be cancelled', async ({ loupe, user, nacos }) => {
  const { page } = loupe;
  const [quick, silent] = [await startReplica(), await startServer(() => {})];
  await nacos.operator.register('quick', quick, { agent_url: quick.url });
  await nacos.operator.register('silent', silent, { agent_url: silent.url });
  await connectAndScan(page, user, nacos);
  await expect(page.getByText('1 of 2')).toBeVisible();
  await expect(resultsOn(page)).toHaveText([/Orders 2/]);
  await exactly(page, 'Cancel').click();
  await expect(exactly(page, 'Scan')).toBeVisible();
  await expect(resultsOn(page)).toHaveCount(1);
});

test('the agents of a scan are checked for conformance', async ({ loupe: { page }, user, nacos, demo }) => {
  const instance = { port: Number(new URL(demo.url).port) };
  await nacos.operator.register('demo', instance, { agent_url: demo.url });
  await connectAndScan(page, user, nacos);
  await page.getByRole('checkbox', { name: 'All 1 agent' }).click();
  await user.button('Check…').click();
  await user.dialog.getByRole('button', { name: 'Check' }).click();
  await expect(page.getByText('Checked 1 agent.')).toBeVisible();
  await page.getByRole('listbox', { name: 'Latest runs' }).getByRole('option').click();
  await expect(page.getByRole('gridcell', { name: 'task-not-found on gRPC 1.0: pass' })).toBeVisible();
  await expect(page.getByRole('gridcell', { name: ': fail' })).toHaveCount(0);
});
