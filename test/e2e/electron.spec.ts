// The one test on real Electron. `npx install-electron` fetches the binary; this never does.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron, expect, test } from '@playwright/test';
import { electronEnv, electronFolder, installedExecutable } from '../../main/cli/electron';
import { root } from './support/host-process.js';

const executablePath = installedExecutable(electronFolder());

test('on real Electron, the app starts and talks to the demo agent', async () => {
  test.skip(!executablePath, "Electron's binary is not installed.");
  const home = mkdtempSync(join(tmpdir(), 'a2a-loupe-electron-'));
  const env = { ...electronEnv(), A2A_LOUPE_HOME: home };
  const app = await _electron.launch({ executablePath, args: [root], env });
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
    rmSync(home, { recursive: true, force: true });
  }
});
