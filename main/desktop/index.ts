import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { app, type BrowserWindow, dialog, session } from 'electron';
import Store from 'electron-store';
import { type App, createApp } from '#main/app/app';
import { dataDir } from '#main/app/data-dir';
import { type PreferenceStore, type Preferences, preferenceOptions } from '#main/app/preferences';
import { asObject, asString } from '#shared/json';
import { toProblem } from '#shared/problem';
import { pickPath, showProblem } from './dialogs';
import { connectPage } from './ipc';
import { installMenus } from './menu';
import { confinePage, confineSession, openLink } from './policy';
import { pageUrl, registerScheme, serveRenderer } from './scheme';
import { createWindow } from './window';

let workspacePath: string | undefined;
/** Until there is a window, a file that the system hands over becomes the one to start with. */
let reveal = (path?: string) => {
  workspacePath = path ?? workspacePath;
};

try {
  prepare(dataDir());
} catch (error) {
  // Left to Electron, this would be a stack trace and then a process with no window.
  failToStart(error);
}

/** What must be done before Electron is ready. */
function prepare(home: string): void {
  // The single-instance lock lives here, so each data folder has an instance of its own.
  const userData = join(home, 'electron');
  mkdirSync(userData, { recursive: true });
  app.setPath('userData', userData);

  workspacePath = workspaceArgument(process.argv);
  // Chromium reorders a second instance's arguments, so the path travels as data.
  if (!app.requestSingleInstanceLock({ workspacePath })) {
    app.quit();
    return;
  }

  registerScheme();
  app.on('second-instance', (_event, _argv, _cwd, data) => reveal(asString(asObject(data)?.workspacePath)));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    reveal(path);
  });
  app.on('window-all-closed', () => app.quit());
  // Electron becomes ready only after this module has loaded, so a top-level await would never return.
  app
    .whenReady()
    .then(() => start(home))
    .catch(failToStart);
}

async function start(home: string): Promise<void> {
  const preferences = new Store<Preferences>(preferenceOptions(home));
  confineSession(session.defaultSession);
  serveRenderer(join(import.meta.dirname, '../renderer'));

  const window = createWindow(preferences, join(import.meta.dirname, '../preload/index.cjs'));
  const core = createCore(window, home, preferences);
  confinePage(window.webContents);
  const send = connectPage(window.webContents, core);
  installMenus(window, (id) => send([{ type: 'command', id }]));

  reveal = (path) => {
    if (window.isDestroyed()) return;
    if (window.isMinimized()) window.restore();
    window.focus();
    if (!path) return;
    void core.call('workspace.open', { path }).then((result) => {
      if (!result.ok) showProblem(window, result.problem);
    });
  };
  app.once('will-quit', (event) => {
    event.preventDefault();
    void core.close().finally(() => app.exit());
  });

  await window.loadURL(pageUrl).catch((error) => {
    // Closing the window while it loads is no failure.
    if (!window.isDestroyed()) throw error;
  });
  // The `a2a-loupe` command waits for this line, and turns to the browser without it.
  console.log('ready');
}

function createCore(window: BrowserWindow, home: string, preferences: PreferenceStore): App {
  const options: Parameters<typeof createApp>[0] = {
    host: 'desktop',
    dataDir: home,
    preferences,
    openLink,
    pickPath: (purpose) => pickPath(window, purpose),
    systemProxy: (url) => session.defaultSession.resolveProxy(url),
  };
  if (!workspacePath) return createApp(options);
  try {
    return createApp({ ...options, workspacePath });
  } catch (error) {
    window.once('show', () => showProblem(window, toProblem(error)));
    return createApp(options);
  }
}

/** `--workspace=FILE` from the `a2a-loupe` command, or a `.loupe` file from a file manager. */
function workspaceArgument(argv: string[]): string | undefined {
  const argument = argv.slice(1).findLast((each) => /^--workspace=|\.loupe$/i.test(each));
  // A Linux desktop may hand the file over as a URL.
  if (argument?.startsWith('file://')) return fileURLToPath(argument);
  return argument && resolve(argument.replace(/^--workspace=/, ''));
}

function failToStart(error: unknown): void {
  const { message, hint = '' } = toProblem(error);
  console.error(message);
  dialog.showErrorBox('A2A Loupe could not start', `${message}\n\n${hint}`);
  app.exit(1);
}
