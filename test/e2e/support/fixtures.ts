import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, expect, type Page } from '@playwright/test';
import { attachDesktop, type Desktop } from './desktop';
import { startServe } from './host-process.js';

export { expect };

interface Options {
  host: 'web' | 'desktop';
  /** Extra variables for the host process: `test.use({ env: { … } })`. */
  env: Record<string, string>;
}

interface Loupe {
  host: Options['host'];
  /** The same page before and after a restart. */
  page: Page;
  /** This test's own A2A_LOUPE_HOME. */
  home: string;
  /** Stops the host if it is running, starts it on the same home, and loads the page. */
  restart(desktopArgs?: string[]): Promise<void>;
  /** Leaves the page, and lets the host end. */
  stop(): Promise<void>;
  /** Ends the host with SIGKILL. */
  kill(): Promise<void>;
  /** Answers the desktop app's next file dialog. The web host has none. */
  choosePath(path: string): Promise<void>;
  /** The Electron double, in the `desktop` project. */
  desktop: Desktop;
}

export const test = base.extend<Options & { loupe: Loupe }>({
  host: ['web', { option: true }],
  env: [{}, { option: true }],

  loupe: async ({ page, host, env }, use) => {
    const home = await realpath(await mkdtemp(join(tmpdir(), 'a2a-loupe-e2e-')));
    const faults = await watchForFaults(page);
    const desktop = host === 'desktop' ? await attachDesktop(page, faults) : undefined;
    let running;

    async function start(desktopArgs?: string[]) {
      const hostEnv = { ...env, A2A_LOUPE_HOME: home };
      running = desktop ? desktop.start(hostEnv, desktopArgs) : await startServe(hostEnv);
      await (desktop ? running.firstLine() : page.goto(running.url));
    }

    async function stop() {
      // The page leaves first, so that it does not see its host go.
      if (!page.isClosed()) await page.goto('about:blank');
      if (!running) return;
      const ending = await running.stop();
      // Windows has no signals to catch: the process just ends.
      if (ending !== 0 && process.platform !== 'win32') {
        faults.push(`The host ended with ${ending}\n${running.errors()}`);
      }
      running = undefined;
    }

    try {
      await start();
      await use({
        host,
        page,
        home,
        stop,
        async restart(desktopArgs) {
          await stop();
          await start(desktopArgs);
        },
        async kill() {
          await running.stop('SIGKILL');
          running = undefined;
        },
        async choosePath(path) {
          await desktop?.ask('choosePath', path);
        },
        get desktop() {
          if (!desktop) throw new Error('Only the desktop project has an Electron double.');
          return desktop;
        },
      });
      const { status, expectedStatus } = test.info();
      if (status !== expectedStatus && status !== 'skipped' && !page.isClosed()) {
        await page.screenshot({ path: test.info().outputPath('failure.png') });
      }
    } finally {
      await stop();
      await rm(home, { recursive: true, force: true });
    }
    expect(faults, 'page errors, policy violations and host crashes').toEqual([]);
  },
});

async function watchForFaults(page: Page): Promise<string[]> {
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.stack ?? error.message));
  await page.exposeFunction('reportViolation', (text: string) => faults.push(text));
  await page.addInitScript(() => {
    addEventListener('securitypolicyviolation', ({ effectiveDirective, blockedURI, sourceFile }) => {
      window.reportViolation(`The CSP's ${effectiveDirective} blocked ${blockedURI} in ${sourceFile}`);
    });
  });
  return faults;
}
