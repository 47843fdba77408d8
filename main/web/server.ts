import { constants } from 'node:buffer';
import { randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { WebSocketServer } from 'ws';
import type { App } from '#main/app/app';
import { listenOn, stopListening } from '#main/listening';
import { fail } from '#shared/problem';
import { holdsToken, isLocalRequest } from './access';
import { createSite } from './site';
import { serveSocket } from './socket';

interface WebHostOptions {
  app: Pick<App, 'call' | 'subscribe'>;
  rendererDir: string;
  /** A free one by default. */
  port?: number;
  /** A container's port mapping cannot reach its loopback. The browser must still say `localhost`. */
  allInterfaces?: boolean;
}

interface WebHost {
  /** The page's address, with its token. */
  url: string;
  close(): Promise<void>;
}

export async function startWebHost(options: WebHostOptions): Promise<WebHost> {
  const { app, rendererDir, port = 0, allInterfaces } = options;
  const token = randomBytes(24).toString('base64url');
  const pages = localSite(rendererDir);
  const server = createServer(getRequestListener(pages.fetch, { overrideGlobalObjects: false }));

  const sockets = new WebSocketServer({
    noServer: true,
    path: '/api',
    // The longest JSON text there can be: room for five attachments of the largest size.
    maxPayload: constants.MAX_STRING_LENGTH,
    verifyClient: ({ req: { headers, url = '' } }: { req: IncomingMessage }) =>
      isLocalRequest(headers.host, headers.origin) && holdsToken(url, token),
  });
  server.on('upgrade', (request, stream, head) => {
    sockets.handleUpgrade(request, stream, head, (socket) => serveSocket(socket, app));
  });

  const host = allInterfaces ? '0.0.0.0' : '127.0.0.1';
  const bound = await listenOn(server, host, port).catch((error) => failToListen(error, port));

  return {
    url: `http://127.0.0.1:${bound.port}/?token=${token}`,
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      await stopListening(server);
    },
  };
}

/** These files hold nothing private, and a reloaded page has no token in its address: the socket wants it. */
function localSite(rendererDir: string): Hono {
  return new Hono()
    .use(async (context, next) => {
      const { req } = context;
      if (!isLocalRequest(req.header('Host'), req.header('Origin'))) {
        return context.text('A2A Loupe answers only at localhost. From elsewhere, use an SSH tunnel.', 403);
      }
      return next();
    })
    .route('/', createSite(rendererDir));
}

function failToListen(error: NodeJS.ErrnoException, port: number): never {
  const cause = error.code === 'EADDRINUSE' ? 'is already in use' : `cannot be opened (${error.code})`;
  fail(
    'invalid-input',
    `Port ${port} ${cause}.`,
    'Choose another with --port, or leave it out for a free one.',
  );
}
