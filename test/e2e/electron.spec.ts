// The tests on real Electron. `npx --no install-electron` fetches the binary; these never do.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { _electron, expect, test } from '@playwright/test';
import { electronEnv, electronFolder, installedExecutable } from '../../main/cli/electron';
import { root } from './support/host-process.js';

const executablePath = installedExecutable(electronFolder());

test('on real Electron, the app starts and talks to the demo agent', async () => {
  test.skip(!executablePath, "Electron's binary is not installed.");
  const home = mkdtempSync(join(tmpdir(), 'a2a-loupe-electron-'));
  const env = { ...electronEnv(), A2A_LOUPE_HOME: home };
  // Playwright turns the sandbox off unless asked not to.
  const app = await _electron.launch({ executablePath, args: [root], env, chromiumSandbox: true });
  try {
    const page = await app.firstWindow();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));

    await page.getByRole('button', { name: 'Try the demo agent' }).click();
    await page.getByRole('tab', { name: 'Chat' }).click();
    await page.getByRole('textbox', { name: 'Message' }).fill('Hello');
    await page.getByRole('button', { name: 'Send', exact: true }).click();
    await expect(page.getByRole('log', { name: 'Conversation' })).toContainText(/completed/i);

    expect(page.url()).toBe('app://loupe/');
    expect(await page.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined']);
    expect(errors).toEqual([]);
  } finally {
    await app.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  }
});

// The fuses keep Playwright out of the packed app, so it is judged by what it prints.
test('the packed app loads its page, and a second start hands over to it', async () => {
  const packed = process.env.A2A_LOUPE_PACKED;
  test.skip(!packed, 'A2A_LOUPE_PACKED does not name the executable of a packed app.');
  const home = mkdtempSync(join(tmpdir(), 'a2a-loupe-packed-'));
  const env = { ...electronEnv(), A2A_LOUPE_HOME: home };
  const start = () => spawn(resolve(root, packed), { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const first = start();
  const ended = once(first, 'exit');
  try {
    let printed = '';
    first.stdout.on('data', (text) => {
      printed += text;
    });
    await expect.poll(() => printed).toMatch(/^ready\r?$/m);
    expect(await once(start(), 'exit')).toEqual([0, null]);
    expect(first.exitCode).toBeNull();
  } finally {
    first.kill();
    await ended;
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  }
});
