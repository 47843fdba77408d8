import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const names = ['chromium', 'chromium-browser', 'google-chrome', 'chrome.exe'];

/** Launch options for the browser that CHROMIUM_PATH names, else one on PATH, else Playwright's own. */
export function chromiumOptions() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return {
    executablePath: process.env.CHROMIUM_PATH ?? candidates.find((path) => existsSync(path)),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
      '--no-first-run',
    ],
  };
}
