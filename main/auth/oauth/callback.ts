import { once } from 'node:events';
import { createServer } from 'node:http';
import { listenOn, stopListening } from '#main/listening';
import { fail } from '#shared/problem';
import { parseUrl } from '#shared/url';

const path = '/callback';

/**
 * Listens on loopback (RFC 8252) until the browser comes back with this `state`. Any page can make a browser
 * call here, so other requests are turned away without ending the wait.
 */
export async function awaitCallback(
  { port = 0, state, signal }: { port?: number; state: string; signal: AbortSignal },
  begin: (redirectUri: string) => Promise<void>,
): Promise<URL> {
  const server = createServer();
  const bound = await listenOn(server, '127.0.0.1', port).catch(() =>
    fail('sign-in', `Port ${port} cannot be opened for the redirect.`, 'Free it, or leave the port out.'),
  );
  const origin = `http://127.0.0.1:${bound.port}`;
  server.on('request', (request, response) => {
    const url = parseUrl(origin + request.url);
    const headers = { 'content-type': 'text/plain; charset=utf-8', 'cache-control': 'no-store' };
    if (url?.pathname !== path || url.searchParams.get('state') !== state) {
      response.writeHead(404, headers).end('A2A Loupe is not waiting for this sign-in.');
      return;
    }
    response.writeHead(200, headers);
    response.end('You can close this tab and go back to A2A Loupe.', () => server.emit('callback', url));
  });
  try {
    const [[url]] = await Promise.all([once(server, 'callback', { signal }), begin(origin + path)]);
    return url;
  } finally {
    await stopListening(server);
  }
}
