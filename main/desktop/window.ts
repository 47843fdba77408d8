/// <reference types="electron-vite/node" />
import { BrowserWindow, nativeTheme, screen } from 'electron';
import type { PreferenceStore, Preferences } from '#main/app/preferences';
import icon from '../../build/icon.png?asset';
import { offerReload } from './dialogs';

type Placement = NonNullable<Preferences['window']>;

const firstPlacement: Placement = { width: 1360, height: 860, maximized: false };

export function createWindow(preferences: PreferenceStore, preload: string): BrowserWindow {
  nativeTheme.themeSource = preferences.get('theme');
  preferences.onDidChange('theme', (theme = 'system') => {
    nativeTheme.themeSource = theme;
  });

  const { maximized, ...bounds } = onScreen(preferences.get('window') ?? firstPlacement);
  const window = new BrowserWindow({
    ...bounds,
    minWidth: 900,
    minHeight: 600,
    title: 'A2A Loupe',
    icon,
    // Shown once painted, so that a dark theme does not begin with a white flash.
    show: false,
    webPreferences: { preload, sandbox: true, contextIsolation: true, nodeIntegration: false },
  });

  // `ready-to-show` does not come on every Linux desktop, so the end of loading counts too.
  const show = () => {
    if (window.isVisible()) return;
    if (maximized) window.maximize();
    window.show();
  };
  window.once('ready-to-show', show);
  window.webContents.once('did-finish-load', show);

  window.on('close', () => {
    preferences.set('window', { ...window.getNormalBounds(), maximized: window.isMaximized() });
  });
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason !== 'clean-exit') void offerReload(window, reason);
  });
  return window;
}

/** The display that the window was on may have been unplugged or made smaller. */
function onScreen({ x, y, width, height, maximized }: Placement): Placement {
  const area = screen.getDisplayMatching({ x: x ?? 0, y: y ?? 0, width, height }).workArea;
  const size = { width: Math.min(width, area.width), height: Math.min(height, area.height), maximized };
  if (x === undefined || y === undefined) return size;
  return {
    ...size,
    x: Math.max(area.x, Math.min(x, area.x + area.width - size.width)),
    y: Math.max(area.y, Math.min(y, area.y + area.height - size.height)),
  };
}
