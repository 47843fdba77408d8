import type { WebSocket } from 'ws';
import type { App } from '#main/app/app';
import type { SocketMessage } from '#shared/api/index';
import { asObject, parseJson } from '#shared/json';
import { toProblem } from '#shared/problem';

const policyViolation = 1008;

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
      .then((result) => send({ id, result }))
      .catch((error) => send({ id, result: { ok: false, problem: toProblem(error) } }));
  });
}
