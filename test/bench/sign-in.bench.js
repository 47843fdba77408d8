// OAuth client credentials, at a token server that answers at once. The other flows wait for a person.
import { cli } from '../e2e/support/host-process.js';
import { compare, timeNode } from './measure.js';
import { cardOf } from './support/cards.js';
import { withJsonServer } from './support/json-server.js';
import { button, inWindow, openFirstAgent, tab, timeClick, withBrowser } from './support/window.js';

const env = { TOKEN: 'an-access-token', SECRET: 'a-client-secret' };

function answer({ path, headers, body }, url) {
  if (path === '/token') return { access_token: env.TOKEN, token_type: 'Bearer', expires_in: 600 };
  if (path === '/.well-known/agent-card.json') {
    const flows = { clientCredentials: { tokenUrl: `${url}/token`, scopes: {} } };
    const securitySchemes = { sso: { oauth2SecurityScheme: { flows } } };
    return { ...JSON.parse(cardOf('Secured', { url: `${url}/rpc` })), capabilities: {}, securitySchemes };
  }
  if (headers.authorization !== `Bearer ${env.TOKEN}`) return undefined;
  const message = { messageId: 'answer', role: 'ROLE_AGENT', parts: [{ text: 'Welcome' }] };
  return { jsonrpc: '2.0', id: JSON.parse(body).id, result: { message } };
}

function byWindow(browser, url) {
  const add = (call) => call('fleet.importList', { text: url });
  return inWindow(browser, add, async (page) => {
    await openFirstAgent(page);
    await tab(page, 'Auth');
    await page.getByLabel('Client ID').fill('machine');
    await page.getByLabel('Client secret').fill(env.SECRET);
    return timeClick(page, button(page, 'Get a token'), 'main', 'renews by itself');
  });
}

export default function benchmark({ runs }) {
  return withBrowser((browser) =>
    withJsonServer(answer, (url) => {
      const send =
        (...auth) =>
        () =>
          timeNode([cli, 'send', url, 'Go', '--auth', ...auth], (out) => out === 'Welcome\n', env);
      return compare('Signing in as an OAuth client', runs, [
        { name: '`send` with a token at hand', run: send('sso=env:TOKEN') },
        { name: '`send`, getting one first', run: send('sso=env:SECRET', '--client-id', 'machine') },
        { name: 'getting one in the window', run: () => byWindow(browser, url) },
      ]);
    }),
  );
}
