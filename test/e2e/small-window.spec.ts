import { join } from 'node:path';
import { cardFor, startAgent } from '../support/agents';
import { withSqlite } from '../support/sqlite';
import { overflowing } from './looks';
import { expect, test } from './steps';

test.use({ viewport: { width: 900, height: 600 } });

const refuse = (_request, reply) => reply.error(-32601, 'No such method');

async function addTwoAgents(user) {
  for (const name of ['Apples', 'Pears']) {
    const agent = await startAgent(refuse, { card: (origin) => cardFor(`${origin}/rpc`, { name }) });
    await user.add(agent.url);
  }
}

test('six interfaces fit beside the detail of a check @web', async ({ page, user, demo }) => {
  const served = await fetch(`${demo.url}/.well-known/agent-card.json`, {
    headers: { 'A2A-Version': '1.0' },
  });
  const card = await served.json();
  const supportedInterfaces = card.supportedInterfaces
    .slice(0, 3)
    .flatMap((each) => [each, { ...each, protocolVersion: '0.3' }]);
  await user.add((await startAgent(refuse, { card: () => ({ ...card, supportedInterfaces }) })).url);
  await user.tab('Checks');
  await user.button('Run checks').click();
  await page.getByRole('gridcell', { name: 'iface-answers on gRPC 0.3' }).click();
  await expect(page.getByRole('region', { name: 'Verdict' })).toBeVisible();
  await expect.poll(() => overflowing(page)).toEqual([]);
});

test('a mock is made of an agent found by name, and a long dialog keeps its buttons in view @web', async ({
  page,
  user,
}) => {
  await addTwoAgents(user);
  await page.getByRole('button', { name: 'Mocks', exact: true }).click();
  await user.button('New mock').click();
  await user.dialog.getByLabel('Card').selectOption('saved');
  await user.field('Find an agent').fill('pea');
  await expect(user.dialog.getByRole('combobox', { name: 'Agent' })).toHaveText('Pears');
  await user.button('Create and start').click();
  await expect(page.getByRole('list', { name: 'Mocks' })).toContainText('Pears');

  await user.tab('Replies');
  await user.button('Add a reply').click();
  await user.field('Text').fill('line\n'.repeat(20));
  await expect(user.dialog.getByRole('button', { name: 'Save' })).toBeInViewport({ ratio: 1 });
});

test('a damaged first agent gives way to the next, and is removed from the banner', async ({
  page,
  loupe,
  user,
}) => {
  await addTwoAgents(user);
  await page.goto('about:blank');
  await loupe.kill();
  withSqlite(join(loupe.home, 'Default.loupe'), (database) =>
    database.exec(`UPDATE agents SET source = '{' WHERE name = 'Apples'`),
  );
  await loupe.restart();
  await expect(page.getByRole('heading', { name: 'Pears' })).toBeVisible();
  await user.button('Remove…').click();
  await user.button('Save a copy and remove').click();
  await expect(page.getByText('Removed 1 damaged record.')).toBeVisible();
  await expect(page.getByText('Left out as damaged')).toBeHidden();
});
