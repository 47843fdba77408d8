// As much of Electron's main-process API as the app uses, with the rules that Electron enforces.
import assert from 'node:assert/strict';
import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

/** What the app has asked of Electron, for controls.js to act on. */
export const state = {
  ready: false,
  schemes: [],
  protocols: new Map(),
  ipcHandlers: new Map(),
  chosenPaths: [],
  openedLinks: [],
  messages: [],
};

/** Emits an event that can be prevented, and says whether it went ahead. */
export function emitPreventable(emitter, name, details = {}, ...args) {
  let allowed = true;
  const preventDefault = () => {
    allowed = false;
  };
  emitter.emit(name, { ...details, preventDefault }, ...args);
  return allowed;
}

const needsReady = (what) => assert(state.ready, `${what} cannot be used before the app is ready`);
const paths = new Map();

export const app = Object.assign(new EventEmitter(), {
  isPackaged: true,
  getVersion: () => '0.0.0',
  getPath: (name) => paths.get(name),
  setPath(name, path) {
    assert(existsSync(path), `setPath needs ${path} to exist`);
    paths.set(name, path);
  },
  requestSingleInstanceLock(data) {
    if (!process.env.DOUBLE_IS_SECOND_INSTANCE) return true;
    console.log(JSON.stringify(data));
    return false;
  },
  async whenReady() {
    // Electron is ready only once the main module has loaded, so awaiting this at its top level never ends.
    await import(pathToFileURL(process.argv[1]).href);
    state.ready = true;
  },
  quit() {
    if (state.window && !state.window.isDestroyed()) return state.window.close();
    if (emitPreventable(app, 'will-quit')) app.exit();
  },
  exit: (code = 0) => process.exit(code),
});

export const protocol = {
  registerSchemesAsPrivileged(schemes) {
    assert(
      !state.ready && state.schemes.length === 0,
      'Schemes are registered once, before the app is ready',
    );
    state.schemes = schemes;
  },
  handle(scheme, handler) {
    needsReady('protocol.handle');
    const privileges = state.schemes.find((each) => each.scheme === scheme)?.privileges;
    assert(
      privileges?.standard && privileges.secure,
      `${scheme}: must be standard and secure to hold a page`,
    );
    state.protocols.set(`${scheme}:`, handler);
  },
};

export const ipcMain = Object.assign(new EventEmitter(), {
  handle(channel, handler) {
    assert(!state.ipcHandlers.has(channel), `${channel} already has a handler`);
    state.ipcHandlers.set(channel, handler);
  },
});

const defaultSession = Object.assign(new EventEmitter(), {
  setPermissionCheckHandler: (handler) => Object.assign(state, { checkPermission: handler }),
  setPermissionRequestHandler: (handler) => Object.assign(state, { requestPermission: handler }),
  setSpellCheckerLanguages() {},
  setSpellCheckerEnabled() {},
  resolveProxy: async () => 'DIRECT',
});

export const session = {
  get defaultSession() {
    needsReady('session');
    return defaultSession;
  },
};

class WebContents extends EventEmitter {
  mainFrame = { url: '' };
  destroyed = false;
  openHandler = () => ({ action: 'allow' });

  isDestroyed() {
    return this.destroyed;
  }
  setWindowOpenHandler(handler) {
    this.openHandler = handler;
  }
  send(channel, ...args) {
    assert(!this.destroyed, 'Object has been destroyed');
    process.send({ toPage: JSON.stringify({ channel, args: structuredClone(args) }) });
  }
}

export class BrowserWindow extends EventEmitter {
  webContents = new WebContents();
  visible = false;
  maximized = false;

  constructor(options) {
    super();
    needsReady('BrowserWindow');
    const { x = 0, y = 0, width, height } = options;
    this.options = options;
    this.bounds = { x, y, width, height };
    state.window = this;
  }
  loadURL(url) {
    this.webContents.mainFrame.url = url;
    process.send({ load: { url, preload: this.options.webPreferences.preload } });
    return new Promise((resolve) => this.webContents.once('did-finish-load', resolve));
  }
  show() {
    this.visible = true;
    this.emit('show');
  }
  maximize() {
    this.maximized = true;
  }
  close() {
    if (!emitPreventable(this, 'close')) return;
    this.webContents.destroyed = true;
    app.emit('window-all-closed');
  }
  focus() {}
  isDestroyed = () => this.webContents.destroyed;
  isVisible = () => this.visible;
  isMaximized = () => this.maximized;
  isMinimized = () => false;
  getNormalBounds = () => this.bounds;
}

export const screen = {
  getDisplayMatching() {
    needsReady('screen');
    return { workArea: { x: 0, y: 0, width: 1920, height: 1080 } };
  },
};

export const Menu = {
  buildFromTemplate: (template) => template,
  setApplicationMenu: (menu) => Object.assign(state, { menu }),
};

export const dialog = {
  async showOpenDialog() {
    const filePaths = state.chosenPaths.splice(0, 1);
    return { canceled: filePaths.length === 0, filePaths };
  },
  async showSaveDialog() {
    const filePath = state.chosenPaths.shift() ?? '';
    return { canceled: filePath === '', filePath };
  },
  async showMessageBox(_window, { message }) {
    state.messages.push(message);
    return { response: 0 };
  },
  showErrorBox: (title, content) => console.error(title, content),
};

export const shell = { openExternal: async (url) => void state.openedLinks.push(url) };
export const nativeTheme = { themeSource: 'system' };

// electron-store imports the default.
export default { app, ipcMain, shell };
