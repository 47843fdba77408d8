import { type IpcMainInvokeEvent, ipcMain, type WebContents } from 'electron';
import type { App } from '#main/app/app';
import type { AppEvent, Result } from '#shared/api/index';
import { channels } from './channels';
import { pageUrl } from './scheme';

const refusal: Result = {
  ok: false,
  problem: { code: 'invalid-input', message: "Only A2A Loupe's own page may make calls." },
};

/** Joins the page to the core, and returns the function that sends it events. */
export function connectPage(contents: WebContents, core: App): (events: AppEvent[]) => void {
  const isOurPage = ({ senderFrame }: IpcMainInvokeEvent) =>
    senderFrame === contents.mainFrame && senderFrame.url.startsWith(pageUrl);

  ipcMain.handle(channels.call, (event, name: unknown, input: unknown) =>
    isOurPage(event) ? core.call(name, input) : refusal,
  );

  const send = (events: AppEvent[]) => {
    if (!contents.isDestroyed()) contents.send(channels.events, events);
  };
  core.subscribe(send);
  return send;
}
