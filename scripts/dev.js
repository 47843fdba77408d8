// `npm run dev`: the desktop app where Electron can run, otherwise the web host. Both reload on change.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createInterface } from 'node:readline';
import * as electronVite from 'electron-vite';
import * as vite from 'vite';

/** @type {{ module: typeof import('../main/cli/electron') }} */
const { module: launcher } = await vite.runnerImport('./main/cli/electron.ts');
const electron = await launcher.findElectron();

if ('executable' in electron) {
  delete process.env.ELECTRON_RUN_AS_NODE;
  await electronVite.createServer({ build: { watch: {} } }, {});
} else {
  console.error(`Serving A2A Loupe to your browser, because ${electron.reason}.`);
  await developInBrowser();
}

/** Vite serves the page and passes /api on to the web host, which restarts whenever main is rebuilt. */
async function developInBrowser() {
  const { config } = await electronVite.resolveConfig({ logLevel: 'warn' }, 'serve', 'development');
  mkdirSync('out/renderer', { recursive: true });

  /** @type {Awaited<ReturnType<typeof startHost>> | undefined} */
  let host;
  /** @type {vite.ViteDevServer | undefined} */
  let pages;
  let restarts = Promise.resolve();

  async function restart() {
    await host?.stop();
    host = await startHost(host?.url.port ?? '0');
    if (pages) return pages.ws.send({ type: 'full-reload' });
    const { origin, search } = host.url;
    /** The open page keeps the first host's token. @param {string} path */
    const rewrite = (path) => path.replace(search, host?.url.search ?? '');
    const server = { host: '127.0.0.1', proxy: { '^/api\\?': { target: origin, ws: true, rewrite } } };
    pages = await vite.createServer(vite.mergeConfig(config?.renderer ?? {}, { server }));
    await pages.listen();
    console.log(`A2A Loupe is running at ${pages.resolvedUrls?.local[0]}${search}`);
  }

  const restartOnBuild = {
    name: 'restart-web-host',
    writeBundle() {
      restarts = restarts.then(restart).catch((error) => console.error(error.message));
    },
  };
  process.on('exit', () => host?.stop());
  process.on('SIGINT', () => process.exit()).on('SIGTERM', () => process.exit());
  await vite.build(vite.mergeConfig(config?.main ?? {}, { build: { watch: {} }, plugins: [restartOnBuild] }));
}

/** @param {string} port */
async function startHost(port) {
  const args = ['out/main/cli.cjs', 'serve', '--no-open', '--port', port];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), ended]);
  const address = String(line).match(/http:\S+/);
  if (!address) throw new Error('The web host did not start. It will be tried again at the next change.');
  return {
    url: new URL(address[0]),
    stop() {
      child.kill();
      return ended;
    },
  };
}
