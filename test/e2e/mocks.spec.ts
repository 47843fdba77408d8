import { expect, test } from './steps';

const openMocks = (page) => page.getByRole('button', { name: 'Mocks', exact: true }).click();
const mockUrl = (page) =>
  page
    .getByText(/^http:\/\/127\.0\.0\.1:\d+$/)
    .first()
    .innerText();

test('a new mock gives a fixed reply, shows what a client got wrong, and takes a fault while it runs', async ({
  page,
  user,
}) => {
  await openMocks(page);
  await user.button('New mock').click();
  await user.field('Name').fill('Stock');
  await user.button('Create and start').click();
  await expect(page.getByText('No requests yet')).toBeVisible();
  const url = await mockUrl(page);

  await user.tab('Replies');
  await user.button('Add a reply').click();
  await user.field('When the message contains').fill('stock');
  await user.dialog.getByRole('textbox', { name: 'Text' }).fill('In stock: {{input}}');
  await user.dialog.getByRole('textbox', { name: 'Data' }).fill('{"left": 12}');
  await user.dialog.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('list', { name: 'Fixed replies' })).toContainText('In stock');

  const send = (message) =>
    fetch(`${url}/a2a/jsonrpc`, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json', Authorization: 'Bearer very-secret' },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } }),
    });
  await user.tab('Requests');
  await send({ role: 'user', parts: [{ kind: 'text', text: 'Hello' }] });
  const request = page.getByRole('region', { name: 'Request', exact: true });
  await expect(request).toContainText('The request has no A2A-Version');
  await expect(request).toContainText('The message has no messageId');
  await request.getByText(/\d+ headers/).click();
  await expect(request).toContainText('Bearer ********');

  await user.tab('Faults');
  const fault = page.getByRole('checkbox', { name: 'Answer with an error' });
  await user.field('Error code').fill('200');
  await fault.click();
  await expect(page.getByRole('alert')).toContainText('Give a JSON-RPC code');
  await user.field('Error code').fill('503');
  await fault.click();
  await expect(fault).toBeChecked();
  expect((await send({})).status).toBe(503);
  await fault.click();
  await expect(fault).not.toBeChecked();

  await user.button('Chat with it').click();
  await user.say('Any stock?');
  await expect(user.lastTurn).toContainText('In stock: Any stock?');
});

test('a conversation is replayed with its agent gone, and reopening starts nothing', async ({
  page,
  loupe,
  user,
  demo,
}) => {
  await user.chatWith(demo.url);
  await user.say('Report');
  await expect(user.lastTurn).toContainText('sales.csv');
  await demo.stop();
  await user.pick('More actions', 'Replay this conversation');
  await expect(page.getByRole('heading', { name: 'Demo agent (replay)' })).toBeVisible();
  await user.tab('Replies');
  await page.getByRole('radio', { name: 'At once' }).click();
  await user.button('Chat with it').click();
  await expect(page.getByRole('heading', { name: 'Demo agent (replay)', level: 1 })).toBeVisible();
  await user.say('Report');
  await expect(user.lastTurn).toContainText('sales.csv');

  await loupe.restart();
  await openMocks(loupe.page);
  await expect(loupe.page.getByText('The mock is stopped')).toBeVisible();
});

test('an agent is mocked from its menu, and a port in use is named', async ({ page, user, demo }) => {
  await user.add(demo.url);
  await user.pick('Agent actions', 'Mock this agent');
  await expect(page.getByText('No requests yet')).toBeVisible();
  const card = await (await fetch(`${await mockUrl(page)}/.well-known/agent-card.json`)).json();
  expect(card.name).toBe('Demo agent');

  await user.tab('Settings');
  await user.field('Port').fill(new URL(demo.url).port);
  await user.button('Save the settings').click();
  await expect(page.getByRole('alert')).toContainText('is already in use');
  await user.pick('Mock actions', 'Remove mock');
  await user.dialog.getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByText('No mocks yet')).toBeVisible();
});
