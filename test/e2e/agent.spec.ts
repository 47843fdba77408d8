import { cardFor, events, legacyCardFor, sendJson, startAgent, startServer } from '../support/agents';
import { expect, test } from './steps';

const answers = (_, reply) => reply.stream([events.message('Noted')]);

test('the provider’s address is called only once the user confirms it', async ({ page, user }) => {
  const agent = await startAgent(answers, {
    card: (origin) =>
      legacyCardFor(undefined, { provider: { organization: 'Acme', url: `${origin}/company` } }),
  });
  await user.chatWith(agent.url);
  await user.say('Hello');
  await expect(page.getByRole('alert')).toHaveCount(2);
  await user.pick('Binding', 'provider’s address');
  await user.dialog.getByRole('button', { name: 'Cancel' }).click();
  await expect(user.button('Binding')).toContainText('No endpoint');
  expect(agent.calls()).toEqual([]);

  await user.pick('Binding', 'provider’s address');
  await user.button('Use this address').click();
  await expect(user.button('Binding')).toContainText('JSON-RPC 0.3');
  await expect(page.getByRole('alert')).toHaveCount(0);
  await user.button('Send').click();
  await expect(user.lastTurn).toContainText(/Hello.*Noted/);
  expect(agent.calls().map(({ path }) => path)).toEqual(['/company']);
});

test('an interface with a relative address can be picked, and shows as in use', async ({ page, user }) => {
  const offer = (url) => ({ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' });
  const agent = await startAgent(answers, {
    card: () => cardFor('', { supportedInterfaces: [offer('/first'), offer('/second')] }),
  });
  await user.add(agent.url);
  await user.pick('Binding', '/second');
  await expect(page.getByText('in use', { exact: true }).locator('..')).toContainText('/second');
  await user.tab('Chat');
  await user.say('Hello');
  await expect(user.lastTurn).toContainText('Noted');
  expect(agent.calls()[0].path).toBe('/second');
});

test('a refresh shows the new card, names a lost interface, and keeps the card on a failure', async ({
  page,
  user,
}) => {
  let served = { version: '1.0.0', path: '/old' };
  const agent = await startAgent(answers, {
    card: (origin) => cardFor(origin + served.path, { version: served.version }),
  });
  await user.add(agent.url);
  await user.pick('Binding', '/old');
  await user.button('Refresh card').click();
  await expect(page.getByText('The card is unchanged.')).toBeVisible();

  served = { version: '2.0.0', path: '/new' };
  await page.keyboard.press('ControlOrMeta+r');
  await expect(page.getByText('The card has changed.')).toBeVisible();
  await expect(page.getByText(/no longer lists JSON-RPC 1.0 at .*\/old/)).toBeVisible();
  await user.button('Use JSON-RPC 1.0 at').click();
  await expect(page.getByText('no longer lists')).toBeHidden();
  await expect(user.button('Binding')).not.toContainText('by hand');

  await agent.close();
  await user.button('Refresh card').click();
  await expect(page.getByText(/this is the last good card.*refused/)).toBeVisible();
  await expect(page.getByRole('textbox', { name: 'Card JSON' })).toContainText('2.0.0');
});

test('settings are saved, and hold for the next call and the next refresh', async ({ page, loupe, user }) => {
  const agent = await startAgent(() => {});
  await user.add(agent.url);
  await user.tab('Settings');
  const seconds = (name) => page.getByRole('spinbutton', { name });
  await seconds('Card timeout').fill('7');
  await seconds('Silence in a call').fill('0.2');
  await page.getByRole('checkbox', { name: 'Skip TLS verification' }).click();
  await expect(page.getByText('TLS not verified')).toBeVisible();
  await user.field('Header 1 name').fill('X-Team');
  await user.field('Header 1 value').fill('blue-team-key');
  await user.button('Save headers').click();
  await expect(user.button('Clear headers')).toBeVisible();
  await user.button('Refresh card').click();
  await expect(page.getByText('The card is unchanged.')).toBeVisible();
  expect(agent.requests.at(-1).headers['x-team']).toBe('blue-team-key');
  await user.button('Clear headers').click();
  await expect(user.button('Save headers')).toBeVisible();

  await loupe.restart();
  await user.agents.click();
  await user.tab('Settings');
  await expect(seconds('Card timeout')).toHaveValue('7');
  await user.tab('Chat');
  await user.say('Anyone?');
  await expect(user.lastTurn).toContainText(/0\.2 s|200 ms/);
});

test('an imported URL that wants a key stays in the fleet until it is given one', async ({ page, user }) => {
  const server = await startServer(({ headers }, response, origin) =>
    headers['x-key'] ? sendJson(response, cardFor(origin)) : sendJson(response, {}, 401),
  );
  await user.button('Fleet').click();
  await user.pick('Import', 'A list of URLs');
  await user.field('URLs').fill(`${server.url}/orders`);
  await user.dialog.getByRole('button', { name: 'Import' }).click();
  const row = page.getByRole('listbox', { name: 'Fleet' }).getByRole('option');
  await expect(row).toContainText('needs credentials');
  await row.click();
  await expect(page.getByRole('alert')).toContainText('needs credentials');

  await user.tab('Settings');
  await user.field('Header 1 name').fill('X-Key');
  await user.field('Header 1 value').fill('open-sesame');
  await user.button('Save headers').click();
  await expect(user.button('Clear headers')).toBeVisible();
  await user.tab('Card');
  await user.button('Try again').click();
  await expect(page.getByRole('heading', { name: 'Echo' })).toBeVisible();
  await expect(user.agents).toHaveText([/Test agent/]);
});
