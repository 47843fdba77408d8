import { type BrowserWindow, dialog } from 'electron';
import type { CallInput } from '#shared/api/index';
import type { Problem } from '#shared/problem';

const filters = [{ name: 'A2A Loupe workspace', extensions: ['loupe'] }];

const saveDialogs = {
  create: { title: 'New workspace', buttonLabel: 'Create', defaultPath: 'Untitled.loupe' },
  saveCopy: { title: 'Save a copy', buttonLabel: 'Save', defaultPath: 'Copy.loupe' },
};

export async function pickPath(
  window: BrowserWindow,
  purpose: CallInput<'workspace.pickPath'>['purpose'],
): Promise<string | null> {
  if (purpose === 'open') {
    const { filePaths } = await dialog.showOpenDialog(window, {
      title: 'Open workspace',
      filters,
      properties: ['openFile'],
    });
    return filePaths[0] ?? null;
  }
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    ...saveDialogs[purpose],
    filters,
    properties: ['createDirectory'],
  });
  return canceled ? null : filePath;
}

export function showProblem(window: BrowserWindow, { message, hint }: Problem): void {
  void dialog.showMessageBox(window, { type: 'error', message, detail: hint });
}

export async function offerReload(window: BrowserWindow, reason: string): Promise<void> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    message: `The window stopped working (${reason}).`,
    detail: 'Your agents, chats and traffic are saved.',
    buttons: ['Reload', 'Quit'],
  });
  if (response === 0) window.webContents.reload();
  else window.close();
}
