import { type BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron';
import { type CommandId, commands } from '#shared/commands';

type Items = MenuItemConstructorOptions[];

const isMac = process.platform === 'darwin';
const separator = { type: 'separator' } as const;

export function installMenus(window: BrowserWindow, run: (id: CommandId) => void): void {
  Menu.setApplicationMenu(Menu.buildFromTemplate(menuBar(run)));

  // Electron has no context menu of its own.
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    if (!isEditable && !selectionText) return;
    const editing: Items = [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }];
    Menu.buildFromTemplate(isEditable ? editing : [{ role: 'copy' }]).popup({ window });
  });
}

function menuBar(run: (id: CommandId) => void): Items {
  const itemsOf = (menu: (typeof commands)[number]['menu']): Items =>
    commands.filter((command) => command.menu === menu).map((command) => commandItem(command, run));

  const bar: Items = [
    { label: '&File', submenu: [...itemsOf('File'), separator, { role: isMac ? 'close' : 'quit' }] },
    // Without this, macOS has no Cmd+C or Cmd+V.
    { role: 'editMenu' },
    {
      label: '&View',
      // Not the `viewMenu` role, whose Reload would take Mod+R.
      submenu: [
        ...itemsOf('View'),
        separator,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        separator,
        { role: 'togglefullscreen' },
        { role: 'toggleDevTools' },
      ],
    },
    { label: '&Go', submenu: itemsOf('Go') },
    { label: '&Agent', submenu: itemsOf('Agent') },
    { label: 'F&leet', submenu: itemsOf('Fleet') },
    { label: '&Chat', submenu: itemsOf('Chat') },
    { role: 'windowMenu' },
  ];
  return isMac ? [{ role: 'appMenu' }, ...bar] : bar;
}

/** The page handles shortcuts itself, so the menu only displays them. */
function commandItem(
  { id, title, shortcut }: (typeof commands)[number],
  run: (id: CommandId) => void,
): MenuItemConstructorOptions {
  return {
    id,
    label: title,
    accelerator: shortcut?.replace('Mod', 'CommandOrControl'),
    registerAccelerator: false,
    click(_item, _window, event) {
      // macOS registers them regardless. Cmd tells a shortcut from an item chosen with the arrow keys.
      if (!(event.triggeredByAccelerator && event.metaKey)) run(id);
    },
  };
}
