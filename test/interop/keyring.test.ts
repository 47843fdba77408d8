import { execFile, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterEach, expect, it, onTestFinished } from 'vitest';
import { cardFor, closeServers } from '../support/agents';
import { bytesOnDisk, tempDir } from '../support/app';
import { marker, startHostileAgent, terminalEscape } from '../support/hostile';
import { clientSecret, startProvider } from '../support/oidc';
import { securedBy, startSecuredAgent } from '../support/secured';

afterEach(closeServers);

const cli = join(import.meta.dirname, '../../out/main/cli.cjs');
const hasKeyring = ['dbus-run-session', 'dbus-send', 'gnome-keyring-daemon'].every(
  (name) => !spawnSync(name, ['--version']).error,
);
const token = `long-token-${'0123456789'.repeat(900)}`;

/** A home of its own, and no way to the session bus of whoever runs the tests. */
function machine() {
  const home = tempDir();
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    XDG_RUNTIME_DIR: home,
    TOKEN: token,
    SECRET: clientSecret,
  };
  const command = (args) => [process.execPath, cli, ...args, '--workspace', join(home, 'team.loupe')];
  const outputOf = ([file, ...args]: string[], more = {}) =>
    promisify(execFile)(file, args, { env: { ...env, ...more } }).catch((error) => error);
  const run = async (words, more = {}) => JSON.parse((await outputOf([...words, '--json'], more)).stdout);
  // The daemon outlives its bus, and removes files as it goes. It holds our stderr as fd 3, so a run ends when it has.
  const daemon = 'gnome-keyring-daemon --unlock --components=secrets >/dev/null 3>&2';
  // It takes its name on the bus only after it has gone to the background. Asked sooner, the bus starts a second one.
  const isNamed =
    'dbus-send --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.NameHasOwner string:org.freedesktop.secrets | grep -q true';
  const unlock = `printf test | ${daemon} && until ${isNamed}; do sleep 0.05; done && exec "$@"`;
  const inSession = (args) => ['dbus-run-session', '--', 'sh', '-c', unlock, 'sh', ...command(args)];
  return {
    home,
    textWithKeyring: (...args) => outputOf(inSession(args)),
    /** Each run has a new bus and a new daemon, as after a restart. */
    withKeyring: (...args) => run(inSession(args)),
    without: (...args) => run(command(args), { DBUS_SESSION_BUS_ADDRESS: `unix:path=${home}/no-bus` }),
  };
}

it.skipIf(!hasKeyring)(
  'keeps a long token in gnome-keyring across restarts, until it is cleared',
  async () => {
    const agent = await startSecuredAgent(securedBy([['bearer']]));
    const { home, withKeyring, without } = machine();
    const { saved } = await withKeyring('auth', 'set', agent.url, '--auth', 'bearer=env:TOKEN');
    expect(saved).toEqual([{ slot: 'scheme:bearer', missing: false, origins: [agent.url] }]);

    expect((await withKeyring('send', 'Test agent', 'hello')).text).toBe('Done.');
    expect(agent.calls()[0].headers.authorization).toBe(`Bearer ${token}`);
    expect(bytesOnDisk(home)).not.toContain('long-token');
    expect((await without('auth', 'show', 'Test agent')).saved[0].missing).toBe(true);

    await withKeyring('auth', 'clear', 'Test agent');
    await withKeyring('send', 'Test agent', 'hello');
    expect(agent.calls()[1].headers.authorization).toBeUndefined();
  },
);

it.skipIf(!hasKeyring)('signs in once, and calls another origin only after it is allowed', async () => {
  const provider = await startProvider();
  onTestFinished(provider.close);
  const sso = { openIdConnectSecurityScheme: { openIdConnectUrl: provider.discoveryUrl } };
  const agent = await startSecuredAgent(securedBy([['sso']], { sso }));
  const other = await startSecuredAgent({}, (_request, reply) => reply.result(cardFor(`${agent.url}/rpc`)));
  const { withKeyring } = machine();
  const client = [
    '--flow',
    'client',
    '--client-id',
    'machine',
    '--client-secret',
    'env:SECRET',
    '--scopes',
    'read',
  ];
  expect((await withKeyring('auth', 'login', agent.url, 'sso', ...client)).saved[0].token.scopes).toEqual([
    'read',
  ]);

  const askOther = () => withKeyring('auth', 'card', 'Test agent', '--endpoint', `${other.url}/rpc`);
  expect((await askOther()).error.hint).toContain(`auth allow TARGET ${other.url}`);
  await withKeyring('auth', 'allow', 'Test agent', other.url);
  expect((await askOther()).card.name).toBe('Test agent');
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([
    `Bearer ${provider.issued[0].access_token}`,
  ]);
});

it.skipIf(!hasKeyring)("shows a hostile card and token server's text, and none of its escapes", async () => {
  const { url } = await startHostileAgent();
  const { textWithKeyring } = machine();
  for (const args of [
    ['set', url, '--header', 'X-Key: env:SECRET'],
    ['login', url, 'oauth', '--client-id', 'me', '--client-secret', 'env:SECRET'],
    ['clear', url],
  ]) {
    const { stdout, stderr } = await textWithKeyring('auth', ...args);
    expect(stdout + stderr, args[0]).toContain(marker);
    expect(stdout + stderr, args[0]).not.toMatch(terminalEscape);
  }
});

it.skipIf(process.platform !== 'linux')(
  'says that there is no keychain, writes no secret, and still sends',
  async () => {
    const agent = await startSecuredAgent(securedBy([['bearer']]));
    const { home, without } = machine();
    expect((await without('auth', 'set', agent.url, '--auth', 'bearer=env:TOKEN')).error.code).toBe(
      'keychain',
    );
    expect((await without('send', 'Test agent', 'hello', '--auth', 'bearer=env:TOKEN')).text).toBe('Done.');
    expect(bytesOnDisk(home)).not.toContain('long-token');
  },
);
