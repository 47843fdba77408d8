// What is particular to each host. Features are in the other specs, which run on both.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { commands } from '../../shared/commands';
import { expect, test } from './support/fixtures';
import { cli, startNode } from './support/host-process.js';

const urlBox = (page) => page.getByRole('textbox', { name: 'Agent URL' });

test('the page runs no inline script and loads nothing from elsewhere', async ({ loupe }) => {
  await expect(urlBox(loupe.page)).toBeVisible();
  const blocked = await loupe.page.evaluate(async () => {
    const directives = new Set();
    // These violations are meant, so they stop here, before the fixture's listener on the window.
    document.addEventListener('securitypolicyviolation', (event) => {
      event.stopPropagation();
      directives.add(event.effectiveDirective);
    });
    // The same server under another name, on the web host. On the desktop, every request is intercepted.
    const elsewhere = `${location.protocol}//localhost:${location.port}/assets/none`;
    document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
    new Image().src = elsewhere;
    await fetch(elsewhere).catch(() => {});
    while (directives.size < 3) await new Promise(requestAnimationFrame);
    return { directives: [...directives].sort(), ran: window.ran };
  });
  expect(blocked).toEqual({ directives: ['connect-src', 'img-src', 'script-src-elem'], ran: undefined });
});

test('the app starts again after being killed', async ({ loupe }) => {
  await expect(urlBox(loupe.page)).toBeVisible();
  await loupe.kill();
  await loupe.restart();
  await expect(urlBox(loupe.page)).toBeVisible();
});

test.describe('the web host', { tag: '@web' }, () => {
  test('keeps working when the page is reloaded', async ({ loupe }) => {
    await expect(urlBox(loupe.page)).toBeVisible();
    await loupe.page.reload();
    await expect(urlBox(loupe.page)).toBeVisible();
  });

  test('tells a browser with the wrong token where to find the right one', async ({ loupe }) => {
    await loupe.page.goto(new URL('/?token=wrong', loupe.page.url()).href);
    await expect(loupe.page.getByText('token is missing or out of date')).toBeVisible();
    await expect(urlBox(loupe.page)).toBeHidden();
  });

  test('names a port that is in use', async ({ loupe }) => {
    const { port } = new URL(loupe.page.url());
    const second = startNode([cli, 'serve', '--no-open', '--port', port], { A2A_LOUPE_HOME: loupe.home });
    expect(await second.ended).not.toBe(0);
    expect(second.errors()).toContain(`Port ${port} is already in use.`);
  });

  test('takes over, with one line of explanation, where there is no display', async ({ loupe }) => {
    test.skip(process.platform !== 'linux', 'Only Linux can be told that it has no display.');
    // With no PATH, no browser can be found to open.
    const env = {
      A2A_LOUPE_HOME: join(loupe.home, 'other'),
      DISPLAY: '',
      WAYLAND_DISPLAY: '',
      PATH: '',
      NO_COLOR: undefined,
    };
    const launched = startNode([cli], env);
    try {
      await loupe.page.goto((await launched.firstLine()).match(/http:\S+/)[0]);
      await expect(urlBox(loupe.page)).toBeVisible();
      expect(launched.errors()).toMatch(
        /^Serving A2A Loupe to your browser, because there is no display.*\n$/,
      );
      await loupe.page.goto('about:blank');
    } finally {
      expect(await launched.stop('SIGINT')).toBe(0);
    }
  });
});

test.describe('the desktop host', { tag: '@desktop' }, () => {
  const inspect = (loupe) => loupe.desktop.ask('inspect');
  const call = (loupe, name, input = {}) =>
    loupe.page.evaluate((message) => window.loupe.call(...message), [name, input]);
  const openPath = async (loupe) => (await call(loupe, 'app.info')).value.workspace.path;

  test('shows a sandboxed, isolated window with only the bridge', async ({ loupe }) => {
    expect(await inspect(loupe)).toMatchObject({
      visible: true,
      webPreferences: { sandbox: true, contextIsolation: true, nodeIntegration: false },
    });
    expect(await loupe.page.evaluate(() => Object.keys(window.loupe))).toEqual([
      'call',
      'subscribe',
      'pathOf',
    ]);
    expect(await call(loupe, 'app.info')).toMatchObject({ ok: true, value: { host: 'desktop' } });
  });

  test('answers calls from its own page alone', async ({ loupe }) => {
    const message = ['loupe:call', ['app.info', {}]];
    const from = (control, sender) => loupe.desktop.ask(control, sender, ...message);
    const refused = { ok: false, problem: { message: expect.stringContaining('own page') } };
    expect(await from('invokeFromPageAt', 'app://loupe/')).toMatchObject({ ok: true });
    expect(await from('invokeFromPageAt', 'app://loupe.example/')).toMatchObject(refused);
    expect(await from('invokeFromOtherFrame', { url: 'app://loupe/' })).toMatchObject(refused);
    expect(await from('invokeFromOtherFrame', null)).toMatchObject(refused);
    expect(await call(loupe, 'no.such.call')).toMatchObject({ ok: false });
  });

  test('has every command in its menu, and no Reload', async ({ loupe }) => {
    const items = await loupe.desktop.ask('menuItems');
    expect(items.flatMap(({ id }) => id ?? []).sort()).toEqual(commands.map(({ id }) => id).sort());
    const roles = items.flatMap(({ role }) => role ?? []);
    expect(roles).toContain('editMenu');
    expect(roles.filter((role) => /reload|viewMenu/i.test(role))).toEqual([]);
  });

  test('runs a command chosen from the menu', async ({ loupe }) => {
    await expect(urlBox(loupe.page)).toBeVisible();
    await loupe.desktop.ask('clickMenu', 'Theme: dark');
    await expect.poll(async () => (await inspect(loupe)).theme).toBe('dark');
    await loupe.restart();
    expect((await inspect(loupe)).theme).toBe('dark');
  });

  test('leaves shortcuts to the page, so that none fires twice', async ({ loupe }) => {
    const items = await loupe.desktop.ask('menuItems');
    expect(items.filter((item) => item.accelerator && item.registerAccelerator !== false)).toEqual([]);

    await loupe.page.evaluate(() => {
      window.sent = [];
      window.loupe.subscribe((events) => window.sent.push(...events.flatMap(({ id }) => id ?? [])));
    });
    await loupe.desktop.ask('clickMenu', 'Refresh card', { triggeredByAccelerator: true, metaKey: true });
    await loupe.desktop.ask('clickMenu', 'Discover by URL', { triggeredByAccelerator: true });
    await expect.poll(() => loupe.page.evaluate(() => window.sent)).toEqual(['agent.discover']);
  });

  test("opens a card's link in the browser", async ({ loupe }) => {
    const documentationUrl = 'https://docs.example/orders';
    const text = JSON.stringify({ name: 'Orders', url: 'https://orders.example', documentationUrl });
    const { candidate } = (await call(loupe, 'discovery.fromText', { text })).value;
    await call(loupe, 'agents.add', { token: candidate.token });
    await loupe.page.getByText('Orders', { exact: true }).first().click();
    await loupe.page.getByRole('link', { name: documentationUrl }).click();
    await expect.poll(async () => (await inspect(loupe)).openedLinks).toEqual([documentationUrl]);
  });

  test('opens no window of its own, and no link but a web link', async ({ loupe }) => {
    for (const link of ['file:///tmp/notes.txt', 'vscode://open', 'https://docs.example/a']) {
      expect(await loupe.desktop.ask('openWindow', link)).toBe('deny');
    }
    expect((await inspect(loupe)).openedLinks).toEqual(['https://docs.example/a']);
  });

  test('never leaves its page, and saves only what the page holds', async ({ loupe }) => {
    for (const url of ['https://docs.example/', 'file:///tmp/dropped.html', 'blob:app://loupe/1']) {
      expect(await loupe.desktop.ask('mayNavigate', url)).toBe(false);
    }
    expect(await loupe.desktop.ask('mayDownload', 'blob:app://loupe/1')).toBe(true);
    expect(await loupe.desktop.ask('mayDownload', 'https://docs.example/file')).toBe(false);
  });

  test('grants writing to the clipboard, and no other permission', async ({ loupe }) => {
    const permission = (name) => loupe.desktop.ask('permission', name);
    expect(await permission('clipboard-sanitized-write')).toEqual({ check: true, request: true });
    for (const name of ['clipboard-read', 'media', 'notifications', 'openExternal']) {
      expect(await permission(name)).toEqual({ check: false, request: false });
    }
  });

  test('comes back where it was, or on screen if that place is gone', async ({ loupe }) => {
    const bounds = { x: 40, y: 50, width: 1000, height: 700 };
    await loupe.desktop.ask('moveWindow', bounds, true);
    await loupe.restart();
    expect(await inspect(loupe)).toMatchObject({ bounds, maximized: true });

    await loupe.desktop.ask('moveWindow', { x: 4000, y: -900, width: 1000, height: 2000 }, false);
    await loupe.restart();
    expect((await inspect(loupe)).bounds).toEqual({ x: 920, y: 0, width: 1000, height: 1080 });
  });

  test('asks for a path with the system dialog', async ({ loupe }) => {
    const path = join(loupe.home, 'New.loupe');
    await expect(urlBox(loupe.page)).toBeVisible();
    expect(await call(loupe, 'workspace.pickPath', { purpose: 'open' })).toEqual({ ok: true, value: null });
    await loupe.choosePath(path);
    await loupe.desktop.ask('clickMenu', 'New workspace…');
    await expect.poll(() => openPath(loupe)).toBe(path);
    expect(existsSync(path)).toBe(true);
  });

  test('opens a workspace that a second instance or the system hands over', async ({ loupe }) => {
    const [first, second] = ['First.loupe', 'Second one.loupe'].map((name) => join(loupe.home, name));
    for (const path of [first, second]) await call(loupe, 'workspace.saveCopy', { path });

    await loupe.desktop.ask('secondInstance', { workspacePath: first });
    await expect.poll(() => openPath(loupe)).toBe(first);
    await loupe.desktop.ask('openFile', second);
    await expect.poll(() => openPath(loupe)).toBe(second);
    await loupe.restart([first]);
    expect(await openPath(loupe)).toBe(first);
    await loupe.restart([pathToFileURL(second).href]);
    expect(await openPath(loupe)).toBe(second);
  });

  test('says why a file is not a workspace, and carries on without it', async ({ loupe }) => {
    const before = await openPath(loupe);
    const path = join(loupe.home, 'Notes.loupe');
    writeFileSync(path, 'These are notes, and not a database. '.repeat(10));
    await loupe.restart([path]);
    await loupe.desktop.ask('openFile', path);
    const complaint = expect.stringContaining('Notes.loupe');
    await expect.poll(async () => (await inspect(loupe)).messages).toEqual([complaint, complaint]);
    expect(await openPath(loupe)).toBe(before);
  });
});
