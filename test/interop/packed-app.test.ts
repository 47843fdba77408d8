// electron-builder packs the app around a stub of Electron, and what it packed is run under Node.
import { on } from 'node:events';
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { extractAll } from '@electron/asar';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { root, startNode } from '../e2e/support/host-process.js';
import { run, scratchFolder, testCommand } from './installed';

const folder = scratchFolder();
const packed = join(folder, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`);
const app = join(folder, 'app');
const double = pathToFileURL(join(root, 'test/e2e/support/electron/register.js')).href;

/** Electron's binary holds its fuses after this mark, a version and a count, one digit each, in this order. */
const fuseMark = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX';
const defaultFuses = {
  runAsNode: 1,
  cookieEncryption: 0,
  nodeOptions: 1,
  nodeCliInspect: 1,
  embeddedAsarIntegrityValidation: 0,
  onlyLoadAppFromAsar: 0,
  loadBrowserProcessSpecificV8Snapshot: 0,
  grantFileProtocolExtraPrivileges: 1,
};

const filesIn = (path) => readdirSync(path, { recursive: true, encoding: 'utf8' });

async function pack(executable, ...options) {
  const stub = join(folder, `stub of ${executable}`);
  mkdirSync(join(stub, 'resources'), { recursive: true });
  writeFileSync(join(stub, executable), `${fuseMark}\x01\x08${Object.values(defaultFuses).join('')}`);
  const settings = [`-c.electronDist=${stub}`, `-c.directories.output=${folder}`];
  await run('npm', ['exec', '--no', '--', 'electron-builder', '--dir', ...options, ...settings], {
    cwd: root,
  });
}

const addonsIn = (path) =>
  filesIn(path)
    .filter((file) => file.endsWith('.node'))
    .sort();
const addonsFor = (platform) => [
  `node_modules/@photostructure/sqlite/prebuilds/${platform}/@photostructure+sqlite.glibc.node`,
  `node_modules/keytar/prebuilds/${platform}/keytar.node`,
];

beforeAll(async () => {
  await pack('electron', '--linux');
  extractAll(join(packed, 'resources/app.asar'), app);
  chmodSync(join(app, 'out/main/cli.cjs'), 0o755);
});

describe('the packed app', () => {
  test('holds the bundles and their dependencies, and no sources', () => {
    expect(readdirSync(app).sort()).toEqual(['node_modules', 'out', 'package.json']);
    expect(readdirSync(join(app, 'node_modules'))).not.toContain('electron');
  });

  test("has this platform's two addons alone, outside the archive", () => {
    for (const place of [app, join(packed, 'resources/app.asar.unpacked')])
      expect(addonsIn(place)).toEqual(addonsFor(`linux-${process.arch}`));
  });

  test("has Windows's two alone when it is packed for Windows", { timeout: 600_000 }, async () => {
    // The stub is no real executable, so nothing can be written into its resources.
    const unedited = ['-c.win.signAndEditExecutable=false', '-c.disableAsarIntegrity=true'];
    await pack('electron.exe', '--win', '--x64', ...unedited);
    expect(addonsIn(join(folder, 'win-unpacked/resources/app.asar.unpacked'))).toEqual(
      addonsFor('win32-x64'),
    );
  });

  test('has its fuses set', () => {
    const wire = readFileSync(join(packed, 'a2a-loupe-desktop'), 'latin1').slice(fuseMark.length + 2);
    const enabled = Object.keys(defaultFuses).filter((_name, index) => wire[index] === '1');
    expect(enabled).toEqual(['embeddedAsarIntegrityValidation', 'onlyLoadAppFromAsar']);
  });

  test('can load every package that its bundles import', async () => {
    const main = join(app, 'out/main');
    const bundles = filesIn(main).filter((file) => file.endsWith('.js'));
    const code = bundles.map((file) => readFileSync(join(main, file), 'utf8')).join('\n');
    const imports = code.matchAll(/(?:^import (?:.* from )?|\bimport\()"([^."][^"]*)"/gm);
    const names = [...new Set(Array.from(imports, ([, name]) => name))].filter((name) => !isBuiltin(name));
    expect(names).toEqual(expect.arrayContaining(['@photostructure/sqlite', 'keytar']));

    // keytar loads only where libsecret is installed, so it is just looked for.
    const lines = names.map((name) =>
      name === 'keytar' ? `import.meta.resolve('${name}');` : `await import('${name}');`,
    );
    writeFileSync(join(main, 'imports.mjs'), `${lines.join('\n')}\nprocess.exit();`);
    const check = startNode(['--import', double, join(main, 'imports.mjs')]);
    expect(await check.ended, check.errors()).toBe(0);
  });

  testCommand(join(app, 'out/main/cli.cjs'));
});

describe('its desktop entry, over a double of Electron', () => {
  function start(args, env = {}) {
    const { main } = JSON.parse(readFileSync(join(app, 'package.json'), 'utf8'));
    const desktop = startNode(['--import', double, join(app, main), ...args], {
      A2A_LOUPE_HOME: join(folder, 'data'),
      ...env,
    });
    onTestFinished(async () => void (await desktop.stop()));
    return desktop;
  }

  test('opens a window on the packed page and preload', async () => {
    const desktop = start([]);
    const messages = on(desktop.child, 'message');
    const next = async () => (await messages.next()).value[0];
    const { load } = await Promise.race([next(), desktop.firstLine()]);
    expect(readFileSync(load.preload, 'utf8')).toContain('exposeInMainWorld');
    desktop.child.send({ id: 1, control: 'fetch', args: [load.url] });
    let reply = await next();
    while (reply.id !== 1) reply = await next();
    expect(atob(reply.value.base64)).toContain('<script');
  });

  test('hands its file to the running instance, and ends', async () => {
    const workspacePath = join(folder, 'Team agents.loupe');
    const desktop = start([workspacePath], { DOUBLE_IS_SECOND_INSTANCE: '1' });
    expect(JSON.parse(await desktop.firstLine())).toEqual({ workspacePath });
    expect(await desktop.ended).toBe(0);
  });

  test('names a data folder that cannot be made, and ends', async () => {
    const home = join(app, 'package.json', 'data');
    const desktop = start([], { A2A_LOUPE_HOME: home });
    expect(await desktop.ended).toBe(1);
    expect(desktop.errors()).toMatch(/A2A Loupe could not start.*package\.json/);
  });
});
