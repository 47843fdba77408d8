// What the system, the user and Chromium do to an Electron app. Tests call these through `desktop.ask`.
import { app, emitPreventable, nativeTheme, session, state } from './double.js';

const contents = () => state.window.webContents;
const menuItems = () => state.menu.flatMap((menu) => [menu, ...(menu.submenu ?? [])]);

async function invokeFrom(senderFrame, channel, args) {
  const handler = state.ipcHandlers.get(channel);
  if (!handler) throw new Error(`No handler registered for '${channel}'`);
  return structuredClone(await handler({ sender: contents(), senderFrame }, ...args));
}

const controls = {
  loaded() {
    state.window.emit('ready-to-show');
    contents().emit('did-finish-load');
  },
  async fetch(url) {
    const response = await state.protocols.get(new URL(url).protocol)(new Request(url));
    const base64 = Buffer.from(await response.arrayBuffer()).toString('base64');
    return { status: response.status, headers: Object.fromEntries(response.headers), base64 };
  },
  async invoke(call, channel, args) {
    const reply = await invokeFrom(contents().mainFrame, channel, args).then(
      (value) => ({ value }),
      (error) => ({ error: error.message }),
    );
    process.send({ toPage: JSON.stringify({ call, ...reply }) });
  },
  invokeFromOtherFrame: (frame, channel, args) => invokeFrom(frame, channel, args),
  async invokeFromPageAt(url, channel, args) {
    const frame = contents().mainFrame;
    const before = frame.url;
    frame.url = url;
    const result = invokeFrom(frame, channel, args);
    frame.url = before;
    return result;
  },
  mayNavigate: (url) => emitPreventable(contents(), 'will-frame-navigate', { url, isMainFrame: true }),
  mayDownload: (url) => emitPreventable(session.defaultSession, 'will-download', {}, { getURL: () => url }),
  openWindow: (url) => contents().openHandler({ url }).action,
  permission: async (name) => ({
    check: state.checkPermission(contents(), name),
    request: await new Promise((resolve) => state.requestPermission(contents(), name, resolve)),
  }),

  menuItems,
  clickMenu(label, event = {}) {
    const item = menuItems().find((each) => each.label === label);
    item.click(item, state.window, event);
  },
  choosePath: (path) => state.chosenPaths.push(path),
  secondInstance: (data) => app.emit('second-instance', {}, [], '/', data),
  openFile: (path) => emitPreventable(app, 'open-file', {}, path),
  moveWindow: (bounds, maximized) => void Object.assign(state.window, { bounds, maximized }),

  inspect: () => ({
    webPreferences: state.window.options.webPreferences,
    bounds: state.window.bounds,
    maximized: state.window.maximized,
    visible: state.window.visible,
    theme: nativeTheme.themeSource,
    openedLinks: state.openedLinks,
    messages: state.messages,
  }),
};

process.on('message', async ({ id, control, args }) => {
  try {
    process.send({ id, value: await controls[control](...args) });
  } catch (error) {
    process.send({ id, error: error.stack });
  }
});
process.on('SIGTERM', () => app.quit());
process.on('disconnect', () => app.exit(1));
