import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { findElectron } from '#main/cli/electron';
import { runDesktop } from '#main/cli/launch';
import { tempDir } from '../../support/app';

let folder;
beforeEach(() => {
  folder = tempDir();
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe('finding Electron', () => {
  const desktop = { platform: 'linux', env: { DISPLAY: ':0' }, uid: 1000 };
  const unpack = `
    fs.mkdirSync(__dirname + '/dist');
    fs.writeFileSync(__dirname + '/dist/electron', '');
    fs.writeFileSync(__dirname + '/path.txt', 'electron');`;
  const installer = (script) =>
    writeFileSync(join(folder, 'install.js'), `const fs = require('fs');${script}`);

  it('says when the package is not installed', async () => {
    expect(await findElectron(null, desktop)).toEqual({ reason: expect.stringContaining('not installed') });
  });

  it.each([
    [{ ...desktop, env: {} }, 'no display'],
    [{ ...desktop, uid: 0 }, 'root'],
    [{ platform: 'darwin', env: { SSH_CONNECTION: 'yes' } }, 'SSH'],
  ])('downloads nothing where no window can show: %o', async (machine, cause) => {
    installer(unpack);
    expect(await findElectron(folder, machine)).toEqual({ reason: expect.stringContaining(cause) });
    expect(existsSync(join(folder, 'dist'))).toBe(false);
  });

  it.each([desktop, { ...desktop, env: { WAYLAND_DISPLAY: 'wayland-0' } }, { platform: 'win32', env: {} }])(
    'uses the installed executable on %o',
    async (machine) => {
      mkdirSync(join(folder, 'dist'));
      writeFileSync(join(folder, 'dist/electron'), '');
      writeFileSync(join(folder, 'path.txt'), 'electron');
      expect(await findElectron(folder, machine)).toEqual({ executable: join(folder, 'dist/electron') });
    },
  );

  it.each([
    ['fails', 'process.exit(1)'],
    ['receives nothing', 'setInterval(() => {}, 1000)'],
  ])('gives up, printing nothing itself, on a download that %s', async (_how, script) => {
    const printed = vi.spyOn(console, 'error');
    installer(script);
    expect(await findElectron(folder, desktop, 500)).toEqual({
      reason: expect.stringContaining('could not be downloaded'),
    });
    expect(printed).not.toHaveBeenCalled();
  });

  /** A download that grows and ends when the test says so, watched by a clock that the test moves. */
  function startDownload(stallMs) {
    const [grow, finish] = ['grow', 'finish'].map((name) => join(folder, name));
    installer(`
      setInterval(() => {
        if (fs.existsSync(__dirname + '/finish')) { ${unpack}; process.exit(); }
        if (!fs.existsSync(__dirname + '/grow')) return;
        fs.appendFileSync(require('os').tmpdir() + '/electron.zip', 'x');
        fs.rmSync(__dirname + '/grow');
      }, 5);`);
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    let hasEnded = false;
    const found = findElectron(folder, desktop, stallMs).finally(() => {
      hasEnded = true;
    });
    return {
      async growThenPause(ms) {
        writeFileSync(grow, '');
        while (existsSync(grow) && !hasEnded) await sleep(5);
        vi.advanceTimersByTime(ms);
      },
      finish() {
        writeFileSync(finish, '');
        return found;
      },
    };
  }

  it('waits for a slow download that keeps growing, and says so once', async () => {
    const printed = vi.spyOn(console, 'error').mockImplementation(() => {});
    const download = startDownload(2000);
    for (let piece = 0; piece < 20; piece++) await download.growThenPause(1000);
    expect(await download.finish()).toEqual({ executable: join(folder, 'dist/electron') });
    expect(printed).toHaveBeenCalledOnce();
  });

  it('waits out a pause in a download that has begun', async () => {
    vi.spyOn(console, 'error').mockImplementation(() => {});
    const download = startDownload(2000);
    await download.growThenPause(10_000);
    expect(await download.finish()).toEqual({ executable: join(folder, 'dist/electron') });
  });
});

describe('running the desktop app', () => {
  const run = (script, patienceMs?) => runDesktop(process.execPath, ['-e', script], patienceMs);

  it('ends as the app does, once its window has shown', async () => {
    expect(await run("console.log('ready'); setTimeout(() => process.exit(5), 200)")).toEqual({
      exitCode: 5,
    });
  });

  it('is done when the app hands over to a running instance', async () => {
    expect(await run('')).toEqual({ exitCode: 0 });
  });

  it('does not pass on ELECTRON_RUN_AS_NODE', async () => {
    vi.stubEnv('ELECTRON_RUN_AS_NODE', '1');
    expect(await run("process.exit('ELECTRON_RUN_AS_NODE' in process.env ? 1 : 0)")).toEqual({ exitCode: 0 });
  });

  it("gives Chromium's fatal line as the reason for a failed start", async () => {
    const log = '[1:ERROR:bus.cc] No bus\n[1:FATAL:sandbox.cc(1)] The SUID sandbox helper is wrong\ntrace\n';
    expect(await run(`console.error(${JSON.stringify(log)}); process.exitCode = 1`)).toEqual({
      reason: 'Electron did not start (The SUID sandbox helper is wrong)',
    });
  });

  it('gives the exit code when the app says nothing', async () => {
    expect(await run('process.exit(9)')).toEqual({ reason: 'Electron did not start (exit code 9)' });
  });

  it('says when the executable cannot be run', async () => {
    expect(await runDesktop(join(folder, 'absent'), [])).toEqual({
      reason: expect.stringContaining('ENOENT'),
    });
  });

  it('gives up on an app that never shows a window', async () => {
    expect(await run('setInterval(() => {}, 1000)', 300)).toEqual({
      reason: 'Electron showed no window within 0.3 s',
    });
  });
});
