import { createServer, type Socket } from 'node:net';
import { type Bound, listenOn } from '#main/listening';
import { fail } from '#shared/problem';
import { bareHost } from '#shared/url';

export interface ListenOptions {
  /** A free one by default. */
  port?: number;
  /** Loopback by default. */
  host?: string;
}

export interface Listener extends Bound {
  close(): Promise<void>;
}

interface Protocols {
  http1(socket: Socket): void;
  http2(socket: Socket): void;
}

/** Every HTTP/2 connection opens with these bytes, and no HTTP/1 method does. */
const http2Preface = 'PRI';

/** One port takes both HTTP/1 and gRPC, so the port that a user picks or forwards is the whole agent. */
export async function listen(options: ListenOptions, protocols: Protocols): Promise<Listener> {
  const { port = 0 } = options;
  const host = bareHost(options.host?.trim() ?? '') || '127.0.0.1';
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
    socket.on('error', () => socket.destroy());
    handOver(socket, protocols);
  });
  const bound = await listenOn(server, host, port).catch((error) => explain(error, host, port));
  return {
    ...bound,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        for (const socket of sockets) socket.destroy();
      }),
  };
}

function handOver(socket: Socket, protocols: Protocols): void {
  socket.once('readable', () => {
    const opening: Buffer | null = socket.read(http2Preface.length);
    if (!opening) return handOver(socket, protocols);
    if (opening.length < http2Preface.length) return socket.destroy();
    socket.unshift(opening);
    if (opening.toString('latin1') === http2Preface) protocols.http2(socket);
    else protocols.http1(socket);
  });
}

function explain(error: NodeJS.ErrnoException, host: string, port: number): never {
  const otherPort = 'Choose another port, or leave it out to get a free one.';
  switch (error.code) {
    case 'EADDRINUSE':
      return fail('invalid-input', `Port ${port} is already in use on ${host}.`, otherPort);
    case 'EACCES':
      return fail('invalid-input', `This user may not listen on port ${port}.`, otherPort);
    case 'ERR_SOCKET_BAD_PORT':
      return fail('invalid-input', `${port} is not a port number (0 to 65535).`, otherPort);
    default:
      return fail(
        'invalid-input',
        `Cannot listen on ${host} (${error.code ?? error.message}).`,
        'Give an address of this machine, or leave it out to use 127.0.0.1.',
      );
  }
}
