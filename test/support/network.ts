import { createServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { createProxy } from 'proxy';
import { onTestFinished } from 'vitest';
import { startDemoAgent } from '#main/mock/demo';
import { listenForTest } from './listen';

/** A real forward proxy. It alone knows the name agent.test, which it takes to mean 127.0.0.1. */
export async function startProxy({ login = undefined, tls = undefined } = {}) {
  const server = createProxy(tls ? createHttpsServer(tls) : createServer());
  const asked = [];
  for (const event of ['request', 'connect']) {
    server.prependListener(event, (request) => {
      asked.push(`${request.method} ${request.url}`);
      request.url = request.url.replace('agent.test', '127.0.0.1');
    });
  }
  if (login) server.authenticate = ({ headers }) => headers['proxy-authorization'] === `Basic ${btoa(login)}`;
  return { url: `${tls ? 'https' : 'http'}://127.0.0.1:${await listenForTest(server)}`, asked };
}

/** The demo agent on all three bindings, behind TLS when there are options for it. Gives its origin. */
export async function startSdkAgent(tls = undefined) {
  const agent = await startDemoAgent();
  onTestFinished(() => agent.close());
  if (!tls) return agent.url;
  const front = createTlsServer({ ...tls, ALPNProtocols: ['h2', 'http/1.1'] }, (outer) => {
    const inner = connect(Number(new URL(agent.url).port), '127.0.0.1');
    outer.on('error', () => inner.destroy());
    inner.on('error', () => outer.destroy());
    outer.pipe(inner).pipe(outer);
  });
  return `https://127.0.0.1:${await listenForTest(front)}`;
}
