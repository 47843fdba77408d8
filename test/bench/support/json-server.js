import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** Calls `work` with the URL of a server that answers each request with `answer({ path, headers, body }, url)`. */
export async function withJsonServer(answer, work) {
  const server = createServer(async (request, response) => {
    const value = answer({ path: request.url, headers: request.headers, body: await text(request) }, url);
    response.writeHead(value ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(value));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  try {
    return await work(url);
  } finally {
    server.closeAllConnections();
    server.close();
  }
}
