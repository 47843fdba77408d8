// The browser's half of the Electron double: a Playwright page stands in for the window.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page, Route } from '@playwright/test';
import { root, startNode } from './host-process.js';

/** Chromium has no app: scheme. This name never resolves, and every request to it is intercepted. */
const pageOrigin = 'https://loupe.invalid';
const appOrigin = 'app://loupe';

const hooks = pathToFileURL(join(import.meta.dirname, 'electron/register.js')).href;
const main = join(root, JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).main);

export type Desktop = Awaited<ReturnType<typeof attachDesktop>>;

export async function attachDesktop(page: Page, faults: string[]) {
  const answers = new Map();
  let child;
  let lastId = 0;
  let preloaded = false;
  let deliveries = Promise.resolve();

  /** Calls one of the `controls` in electron/controls.js. */
  function ask(control: string, ...args) {
    const id = ++lastId;
    return new Promise((resolve, reject) => {
      answers.set(id, ({ value, error }) => (error ? reject(new Error(error)) : resolve(value)));
      child.send({ id, control, args }, (error) => error && reject(error));
    });
  }

  async function load({ url, preload }) {
    if (!preloaded)
      await page.addInitScript(`(${runPreload})(${JSON.stringify(pageOrigin)}, (require) => {
      ${readFileSync(preload, 'utf8')}
    })`);
    preloaded = true;
    await page.goto(url.replace(appOrigin, pageOrigin));
    await ask('loaded');
  }

  function receive(message) {
    if (message.load) {
      load(message.load).catch((error) => {
        faults.push(error.message);
        child.kill('SIGKILL');
      });
    } else if (message.toPage) {
      // In order, as IPC is. A page that has gone away just misses them.
      deliveries = deliveries
        .then(() => page.evaluate((json) => window.fromMain?.(JSON.parse(json)), message.toPage))
        .catch(() => {});
    } else {
      answers.get(message.id)(message);
      answers.delete(message.id);
    }
  }

  async function respond(route: Route) {
    const request = route.request();
    const url = request.url().replace(pageOrigin, appOrigin);
    if (request.isNavigationRequest() && !(await ask('mayNavigate', url))) {
      // "No content" leaves the page where it is.
      return route.fulfill({ status: 204 });
    }
    const { status, headers, base64 } = await ask('fetch', url);
    await route.fulfill({ status, headers, body: Buffer.from(base64, 'base64') });
  }

  await page.route('**/*', (route) => respond(route).catch(() => route.abort().catch(() => {})));
  // A call to a host that was killed is never answered.
  await page.exposeFunction('toMain', (json) => void ask(...JSON.parse(json)).catch(() => {}));

  return {
    ask,
    /** Runs the built main bundle over the double. Its first line of output says that it is ready. */
    start(env, args = []) {
      const host = startNode(['--import', hooks, main, ...args], env);
      child = host.child.on('message', receive);
      return host;
    },
  };
}

/** Runs in the page, and gives the built preload what a sandboxed one gets: `require('electron')` alone. */
function runPreload(origin, preload) {
  if (location.origin !== origin) return;
  const toMain = (...message) => window.toMain(JSON.stringify(message));
  const calls = new Map();
  const listeners = new Map();

  window.fromMain = ({ call, value, error, channel, args }) => {
    if (channel) {
      for (const listener of [...(listeners.get(channel) ?? [])]) {
        // Reported, since a throw here would go to the test's process and be lost.
        try {
          listener({}, ...args);
        } catch (thrown) {
          reportError(thrown);
        }
      }
    } else if (error) calls.get(call)?.reject(new Error(error));
    else calls.get(call)?.resolve(value);
    calls.delete(call);
  };

  const electron = {
    contextBridge: {
      exposeInMainWorld: (name, api) => Object.defineProperty(window, name, { value: Object.freeze(api) }),
    },
    // Chromium tells no path, so a test that drops a file sets this one.
    webUtils: { getPathForFile: (file) => file.pathOnDisk ?? '' },
    ipcRenderer: {
      invoke: (channel, ...args) =>
        new Promise((resolve, reject) => {
          const call = crypto.randomUUID();
          calls.set(call, { resolve, reject });
          toMain('invoke', call, channel, structuredClone(args));
        }),
      on: (channel, listener) => listeners.set(channel, (listeners.get(channel) ?? new Set()).add(listener)),
      off: (channel, listener) => listeners.get(channel)?.delete(listener),
    },
  };
  preload((name) => {
    if (name !== 'electron') throw new Error(`A sandboxed preload cannot require ${name}.`);
    return electron;
  });

  // Electron asks main about each new window.
  window.open = (url) => {
    toMain('openWindow', new URL(url, location.href).href);
    return null;
  };
  addEventListener('click', (event) => {
    const link = event.target.closest?.('a[target=_blank]:not([download])');
    if (!link || event.defaultPrevented) return;
    event.preventDefault();
    window.open(link.href);
  });
}
