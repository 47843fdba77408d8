import { answerIn, cardFor, closedPort, sendJson, startAgent, startServer } from '../support/agents';
import { expect, test } from './steps';

const answer = (_, reply) => reply.stream(answerIn('Hello'));

test('a card behind a key asks for credentials, which go to no call and no other host', async ({
  page,
  user,
}) => {
  const agent = await startServer(({ headers }, response, url) =>
    headers['x-key'] === 'open-sesame' ? sendJson(response, cardFor(url)) : response.writeHead(401).end(),
  );
  await user.discover(agent.url);
  await expect(page.getByRole('list', { name: 'Addresses tried' })).toContainText('401');
  await user.button('Enter credentials').click();
  await user.field('Header 1 name').fill('X-Key');
  await user.field('Header 1 value').fill('open-sesame');
  await user.button('Fetch the card').click();
  await user.button('Add agent').click();
  await user.tab('Chat');
  await user.button('Try a test message').click();
  await expect(user.lastTurn).toContainText('call failed');
  expect(agent.calls().map(({ headers }) => headers['x-key'])).toEqual([undefined]);

  await user.button('Card headers').click();
  await user.field('Header 1 name').fill('X-Key');
  await user.field('Header 1 value').fill('open-sesame');
  await user.escape();
  await user.discover(agent.url);
  await expect(page.getByText('This updates “Test agent”')).toBeVisible();
  const other = await startAgent(answer);
  await user.add(other.url);
  expect(other.requests.filter(({ headers }) => headers['x-key'])).toEqual([]);
});

test('a card from further up is offered as another agent', async ({ page, user }) => {
  const root = await startServer(({ path }, response, url) =>
    path === '/.well-known/agent-card.json'
      ? sendJson(response, cardFor(`${url}/rpc`))
      : response.writeHead(404).end(),
  );
  await user.discover(`${root.url}/agents/7`);
  await expect(page.getByText('another agent', { exact: true })).toBeVisible();
  await expect(user.button('Add agent')).toBeHidden();
  await user.button('Add this one instead').click();
  await expect(user.agents).toContainText('Test agent');
});

test('a refused connection names the port, and a silent host can be cancelled', async ({ page, user }) => {
  const url = await closedPort();
  await user.discover(url);
  await expect(page.getByRole('alert')).toContainText(new URL(url).port);
  await user.discover((await startServer(() => {})).url);
  await user.button('Cancel').click();
  await expect(user.button('Try the demo agent')).toBeVisible();
});

test('pasted JSON keeps its text on a fault, and a finding marks its place', async ({ page, user }) => {
  await user.button('Paste a card').click();
  await user.field('Card JSON').fill('{"name": oops}');
  await user.button('Preview').click();
  await expect(user.dialog.getByRole('alert')).toContainText(/line 1/i);
  await expect(user.field('Card JSON')).toHaveText('{"name": oops}');

  await user.field('Card JSON').fill(JSON.stringify(cardFor(await closedPort(), { version: 7 })));
  await user.button('Preview').click();
  await user.button('Add agent').click();
  await user.button('/version').click();
  await expect
    .poll(async () => (await page.locator('.cm-located').allTextContents()).join(''))
    .toBe('"version": 7');
});

test('agents come from a file or an endpoint, and are filtered, renamed and removed', async ({
  page,
  user,
}) => {
  const agent = await startAgent(answer);
  const choosing = page.waitForEvent('filechooser');
  await user.button('Open a card file').click();
  const buffer = Buffer.from(`\ufeff${JSON.stringify(cardFor(agent.url, { name: '库存助手' }))}`);
  await (await choosing).setFiles({ name: 'card.json', mimeType: 'application/json', buffer });
  await user.button('Add agent').click();

  await user.pick('New agent', 'Add an endpoint');
  await user.field('Endpoint URL').fill(`${agent.url}/rpc`);
  await user.button('Preview').last().click();
  await user.field('Name in this workspace').fill('Bare');
  await user.button('Add agent').click();
  await expect(page.getByText('This agent has no card')).toBeVisible();

  await user.pick('Agent actions', 'Rename');
  await user.dialog.getByRole('textbox').fill('Orders');
  await page.keyboard.press('Enter');
  await expect(user.agents).toContainText(['Orders', '库存助手']);
  await page.getByRole('searchbox').fill('库存');
  await expect(user.agents).toHaveCount(1);
  await page.getByRole('searchbox').clear();

  await user.pick('Agent actions', 'Remove');
  await user.dialog.getByRole('button', { name: 'Remove' }).click();
  await expect(user.agents).toHaveCount(1);
  await expect(page.getByRole('heading', { name: '库存助手' })).toBeVisible();
});
