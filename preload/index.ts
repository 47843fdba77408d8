import { contextBridge, type IpcRendererEvent, ipcRenderer, webUtils } from 'electron';
import { channels } from '#main/desktop/channels';
import type { AppEvent, Bridge } from '#shared/api/index';

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(channels.call, name, input),
  subscribe(listener) {
    // The IPC event stays here: its `sender` would give the page every channel.
    const forward = (_event: IpcRendererEvent, events: AppEvent[]) => listener(events);
    ipcRenderer.on(channels.events, forward);
    return () => {
      ipcRenderer.off(channels.events, forward);
    };
  },
  pathOf: (file) => webUtils.getPathForFile(file as File),
};

contextBridge.exposeInMainWorld('loupe', bridge);
