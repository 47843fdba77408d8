import { onTestFinished } from 'vitest';
import { listenOn } from '#main/listening';

/** Puts any kind of server on a free loopback port until the test ends, and gives that port. */
export async function listenForTest(server) {
  const sockets = new Set<{ destroy(): void }>();
  server.on('connection', (socket) => sockets.add(socket));
  const { port } = await listenOn(server, '127.0.0.1', 0);
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return port;
}
