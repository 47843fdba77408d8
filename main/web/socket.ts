import type { WebSocket } from 'ws';
import type { App } from '#main/app/app';
import type { SocketMessage } from '#shared/api/index';
import { asObject, parseJson } from '#shared/json';
import { toProblem } from '#shared/problem';

const policyViolation = 1008;

const sliceBytes = 512 * 1024;

/** A browser decodes a message in one task, so a long one goes in slices, with the page free between them. */
function sendSliced(socket: WebSocket, message: SocketMessage): void {
  const text = JSON.stringify(message);
  if (text.length <= 2 * sliceBytes) {
    socket.send(text);
    return;
  }
  const bytes = Buffer.from(text);
  for (let start = 0; start < bytes.length; start += sliceBytes)
    socket.send(bytes.subarray(start, start + sliceBytes));
  socket.send('');
}

/** Carries one page's calls and events. */
export function serveSocket(socket: WebSocket, app: Pick<App, 'call' | 'subscribe'>): void {
  const send = (message: SocketMessage) => socket.send(JSON.stringify(message));
  const unsubscribe = app.subscribe((events) => send({ events }));

  socket.on('close', unsubscribe);
  // ws closes the socket itself after a bad frame. With no listener, the error would end the process.
  socket.on('error', () => {});
  socket.on('message', (data) => {
    const { id, name, input } = asObject(parseJson(data.toString())) ?? {};
    if (typeof id !== 'number') return socket.close(policyViolation, 'Expected JSON: { id, name, input }');
    app
      .call(name, input)
      .then((result) => sendSliced(socket, { id, result }))
      .catch((error) => send({ id, result: { ok: false, problem: toProblem(error) } }));
  });
}
