import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const paths = { JSONRPC: '/a2a/jsonrpc', 'HTTP+JSON': '/a2a/rest' };
const json = (value, status = 200, headers = {}) => Response.json(value, { status, headers });

function parsed(body) {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

/**
 * The demo agent behind a proxy that bends one behaviour. `bend` gets each call, and gives a `Response` or
 * nothing, to let it through. `card` changes the card, which declares the `bindings` on 1.0.
 */
export async function startBent(
  bend,
  { card = (_card) => ({}), bindings = ['JSONRPC'], behind = undefined } = {},
) {
  // Playwright cannot load the source, so its specs give the URL of a demo agent that is running.
  const demo = behind
    ? { url: behind, close() {} }
    : await (await import('#main/mock/demo')).startDemoAgent();
  const calls = [];

  function callOf(request, body, signal) {
    const sent = parsed(body);
    const { host: _host, connection: _connection, 'content-length': _length, ...headers } = request.headers;
    const forward = (change = {}) =>
      fetch(demo.url + (change.path ?? request.url), {
        method: request.method,
        headers: { ...headers, ...change.headers },
        body: change.params || change.method ? JSON.stringify({ ...sent, ...change }) : body || undefined,
        signal,
      });
    const answer = (content) => json({ jsonrpc: '2.0', id: sent?.id ?? null, ...content });
    return {
      verb: request.method,
      path: request.url,
      headers,
      sent,
      method: sent?.method,
      params: sent?.params,
      message: sent?.params?.message,
      signal,
      forward,
      result: (result) => answer({ result }),
      error: (code) => answer({ error: { code, message: 'Bent.' } }),
      /** The demo agent's own reply, with its result changed. */
      async edit(change) {
        const reply = await (await forward()).json();
        return json(
          reply.result ? { ...reply, result: (await change(reply.result)) ?? reply.result } : reply,
        );
      },
    };
  }

  async function serveCard(call) {
    const own = await (
      await fetch(`${demo.url}/.well-known/agent-card.json`, { headers: { 'A2A-Version': '1.0' } })
    ).json();
    const supportedInterfaces = bindings.map((protocolBinding) => ({
      url: url + paths[protocolBinding],
      protocolBinding,
      protocolVersion: '1.0',
    }));
    const headers = { ETag: '"1"', 'Cache-Control': 'max-age=60' };
    if (call.headers['if-none-match'] === '"1"') return new Response(null, { status: 304, headers });
    return json({ ...own, name: 'Bent agent', supportedInterfaces, ...card(own) }, 200, headers);
  }

  const server = createServer(async (request, response) => {
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    try {
      const call = {
        ...callOf(request, await text(request), gone.signal),
        serveCard: () => serveCard({ headers: {} }),
      };
      calls.push(call);
      const usual = () => (call.path === '/.well-known/agent-card.json' ? serveCard(call) : call.forward());
      const reply = (await bend(call)) || (await usual());
      const kept = [...reply.headers].filter(
        ([name]) => !/^(content-length|transfer-encoding|connection|keep-alive)$/.test(name),
      );
      response.writeHead(reply.status, Object.fromEntries(kept));
      for await (const piece of reply.body ?? []) response.write(piece);
      response.end();
    } catch {
      response.destroy();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;

  /** Asks the demo agent itself. */
  async function rpc(method, params) {
    const headers = { 'A2A-Version': '1.0', 'Content-Type': 'application/json' };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
    return (await (await fetch(demo.url + paths.JSONRPC, { method: 'POST', headers, body })).json()).result;
  }

  async function close() {
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
    await demo.close();
  }
  return { url, calls, rpc, close };
}
