import { create } from 'zustand';
import type { AppEvent, Bridge, Result, SocketMessage, SocketRequest } from '#shared/api/index';

/** `refused` means that no socket ever opened. A browser does not say whether the token was the cause. */
type Connection = 'connecting' | 'open' | 'lost' | 'refused';

export const useConnection = create<Connection>(() => (window.loupe ? 'open' : 'connecting'));

const retryMs = 1500;

const disconnected: Result = {
  ok: false,
  problem: {
    code: 'interrupted',
    message: 'This page has lost its connection to A2A Loupe.',
    hint: 'Check that “a2a-loupe serve” is still running.',
  },
};

/** Moves the token out of the address, where screenshots and the history would keep it. */
function takeToken(): string {
  const address = new URL(location.href);
  const given = address.searchParams.get('token');
  if (given) {
    sessionStorage.setItem('token', given);
    address.searchParams.delete('token');
    history.replaceState(null, '', address);
  }
  return sessionStorage.getItem('token') ?? '';
}

/** A text message ends whatever came in binary slices before it. */
function joinSlices(onText: (text: string) => void) {
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  let begun = '';
  return ({ data }: MessageEvent<string | ArrayBuffer>) => {
    if (typeof data !== 'string') {
      begun += decoder.decode(data, { stream: true });
      return;
    }
    const text = begun + data;
    begun = '';
    onText(text);
  };
}

/** The bridge to the web host. It reconnects by itself, and never repeats a call. */
export function connectSocket(): Bridge {
  const url = `${location.origin.replace(/^http/, 'ws')}/api?token=${encodeURIComponent(takeToken())}`;
  const listeners = new Set<(events: AppEvent[]) => void>();
  const waiting = new Map<number, (result: Result) => void>();
  let lastId = 0;
  let socket = open();

  function receive(message: SocketMessage) {
    if ('events' in message) {
      for (const listener of listeners) listener(message.events);
    } else {
      waiting.get(message.id)?.(message.result);
      waiting.delete(message.id);
    }
  }

  function open(): WebSocket {
    const next = new WebSocket(url);
    next.onopen = () => useConnection.setState('open');
    next.binaryType = 'arraybuffer';
    next.onmessage = joinSlices((text) => receive(JSON.parse(text)));
    next.onclose = () => {
      useConnection.setState((state) => (state === 'open' || state === 'lost' ? 'lost' : 'refused'));
      for (const resolve of waiting.values()) resolve(disconnected);
      waiting.clear();
      setTimeout(() => {
        socket = open();
      }, retryMs);
    };
    return next;
  }

  return {
    call(name, input) {
      if (socket.readyState !== WebSocket.OPEN) return Promise.resolve(disconnected);
      const request: SocketRequest = { id: ++lastId, name, input };
      socket.send(JSON.stringify(request));
      return new Promise((resolve) => waiting.set(request.id, resolve));
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
