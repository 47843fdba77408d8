import { cardFor, events, sendJson } from '../support/agents';
import { approve, clientSecret, startProvider } from '../support/oidc';
import { createPki } from '../support/pki';
import { schemes, securedBy, startSecuredAgent } from '../support/secured';
import { expect, test } from './steps';

const form = (page, name) => page.getByRole('region', { name, exact: true });

async function saveToken(page, token) {
  await form(page, 'bearer').getByLabel('Token').fill(token);
  await page.keyboard.press('Enter');
  await expect(form(page, 'bearer').getByText('saved', { exact: true })).toBeVisible();
}

async function chooseFiles(page, button, ...contents) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button.click()]);
  await chooser.setFiles(
    contents.map((content, index) => ({
      name: `${index}.pem`,
      mimeType: 'text/plain',
      buffer: Buffer.from(content),
    })),
  );
}

const bearerOnly = () => securedBy([['bearer']], { bearer: schemes.bearer });

test('a 401 leads to the form, and the message goes again', async ({ page, user }) => {
  const agent = await startSecuredAgent(bearerOnly(), ({ headers: { authorization } }, reply) =>
    authorization
      ? reply.result(events.message(`Hello ${authorization}`))
      : sendJson(reply.response, {}, 401, { 'www-authenticate': 'Bearer realm="orders"' }),
  );
  await user.chatWith(agent.url);
  await user.say('Hi');
  await expect(user.lastTurn).toContainText('No credentials were sent. It asks for: Bearer realm="orders"');
  await user.button('Credentials…').click();
  await saveToken(page, 'a-secret-token');
  await user.button('Send again').click();
  await expect(user.lastTurn).toContainText('Hello Bearer');
  expect(await page.content()).not.toContain('a-secret-token');
});

test('auth-required leads to the form, and the same task goes on', async ({ page, user }) => {
  const agent = await startSecuredAgent(bearerOnly(), ({ headers }, reply) =>
    reply.stream([events.task(headers.authorization ? 'completed' : 'auth-required')]),
  );
  await user.chatWith(agent.url);
  await user.say('Hi');
  await user.button('Credentials…').click();
  await form(page, 'bearer').getByLabel('Token').fill('not saved yet');
  await user.button('Continue the task').click();
  await expect(form(page, 'bearer').getByLabel('Token')).toBeFocused();
  await saveToken(page, 'a-secret-token');
  await user.button('Continue the task').click();
  await expect(user.lastTurn).toContainText('completed');
  expect(agent.calls().at(-1).json.params.message.taskId).toBe('task-1');
});

test('a card that moves gets the credentials after one click', async ({ page, user }) => {
  const security = bearerOnly();
  const [agent, other] = [await startSecuredAgent(security), await startSecuredAgent({})];
  await user.add(agent.url);
  await user.tab('Auth');
  await saveToken(page, 'a-secret-token');
  security.supportedInterfaces = cardFor(`${other.url}/rpc`).supportedInterfaces;
  await user.button('Refresh card').click();
  await expect(page.getByText(`were not given for ${other.url}`)).toBeVisible();
  await user.button('Send them there too').click();
  await expect(user.button(`Stop sending to ${other.url}`)).toBeVisible();
  await user.tab('Chat');
  await user.say('Hi');
  await expect(user.lastTurn).toContainText('Done.');
  expect(other.calls()[0].headers.authorization).toBe('Bearer a-secret-token');
});

test('warns before a credential goes in clear, and not for a local host', async ({ page, user }) => {
  const warning = page.getByText('so anyone on the way can read a credential');
  const security = bearerOnly();
  await user.add((await startSecuredAgent(security)).url);
  await user.tab('Auth');
  await expect(form(page, 'bearer')).toBeVisible();
  await expect(warning).toHaveCount(0);
  // This address is only shown, and never called.
  security.supportedInterfaces = cardFor('http://agent.test/rpc').supportedInterfaces;
  await user.button('Refresh card').click();
  await expect(warning).toContainText('http://agent.test is not encrypted');
});

// The web host would start a real browser.
test('signs in as a user in the browser, and then as a client @desktop', async ({ page, user }) => {
  const provider = await startProvider();
  const sso = { openIdConnectSecurityScheme: { openIdConnectUrl: provider.discoveryUrl } };
  await user.add((await startSecuredAgent(securedBy([['sso']], { sso }))).url);
  await user.tab('Auth');
  await page.getByLabel('Client ID').fill('desktop');
  await page.getByLabel('Scopes').fill('openid read');
  await user.button('Sign in').click();
  await approve(await form(page, 'sso').getByRole('link').getAttribute('href'));
  await expect(form(page, 'sso')).toContainText('renews by itself');
  await expect(form(page, 'sso').getByText('pat', { exact: true })).toBeVisible();

  await page.getByLabel('Flow').selectOption('Client credentials');
  await page.getByLabel('Client ID').fill('machine');
  await page.getByLabel('Client secret').fill('wrong');
  await user.button('Get a token').click();
  await expect(page.getByRole('alert')).toContainText('invalid_client');
  await page.getByLabel('Client secret').fill(clientSecret);
  await user.button('Get a token').click();
  await expect(form(page, 'sso').getByText('machine', { exact: true })).toBeVisible();
  provider.close();
});

test('reaches a mutual TLS agent once its CA and a certificate are added', async ({ page, user }) => {
  const pki = createPki();
  const agent = await startSecuredAgent({}, undefined, { tls: pki.mutual });
  await user.discover(agent.url);
  await expect(page.getByRole('alert').first()).toContainText('CN=Test Root CA');

  await user.button('Network').click();
  await chooseFiles(page, user.button('Trust a CA file…'), pki.ca);
  await expect(user.button('Remove CN=Test Root CA')).toBeVisible();
  await chooseFiles(page, user.button('Choose files…'), pki.client.key, pki.client.cert);
  await user.field('Host').fill(`127.0.0.1:${agent.port}`);
  await user.button('Save certificate').click();
  await expect(page.getByText('CN=test client')).toBeVisible();
  await user.add(agent.url);
});
