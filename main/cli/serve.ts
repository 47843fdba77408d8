import { join } from 'node:path';
import Conf from 'conf';
import { createApp } from '#main/app/app';
import { dataDir } from '#main/app/data-dir';
import { type Preferences, preferenceOptions } from '#main/app/preferences';
import { startWebHost } from '#main/web/server';
import { openInBrowser } from './browser';

interface ServeOptions {
  port?: number;
  open: boolean;
  workspace?: string;
  allInterfaces?: boolean;
}

/** Serves the interface to a browser, until the process is asked to stop. */
export async function serve(options: ServeOptions): Promise<void> {
  const home = dataDir();
  const app = createApp({
    host: 'web',
    dataDir: home,
    preferences: new Conf<Preferences>(preferenceOptions(home)),
    workspacePath: options.workspace,
    openLink: openInBrowser,
  });
  try {
    const host = await startWebHost({
      app,
      rendererDir: join(import.meta.dirname, '../renderer'),
      port: options.port,
      allInterfaces: options.allInterfaces,
    });
    const stopped = stopSignal();
    console.log(`A2A Loupe is running at ${host.url}`);
    if (options.open) {
      openInBrowser(host.url).catch(() =>
        console.error('No browser could be started. Open the address yourself.'),
      );
    }
    await stopped;
    await host.close();
  } finally {
    await app.close();
  }
}

function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => {
    // Node lets a write past `ulimit -f` fail, but the preferences library would end the process instead.
    process.on('SIGXFSZ', () => {});
    process.once('SIGINT', resolve);
    process.once('SIGTERM', resolve);
  });
}
