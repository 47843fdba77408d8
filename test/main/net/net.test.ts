import { gzipSync } from 'node:zlib';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Net } from '#main/net/net';
import { discardingRecorder } from '#main/net/request';
import { Workspace } from '#main/workspace/workspace';
import { closeServers, startServer } from '../../support/agents';

afterEach(closeServers);

function read(url, fields = {}) {
  const net = new Net(Workspace.scratch().traffic.recorder(Date.now, () => {}));
  onTestFinished(() => net.close());
  const timeout = { ms: 20_000, of: 'whole' };
  return net.read({
    purpose: { label: 'Test' },
    method: 'GET',
    url,
    headers: [],
    kind: 'read',
    timeout,
    ...fields,
  });
}

const write = (url) => read(url, { method: 'POST', kind: 'write', body: Buffer.from('message') });

describe('redirects', () => {
  const redirecting = (status, location = '/to') =>
    startServer(({ path }, response) =>
      path === '/to' ? response.end('there') : response.writeHead(status, { location }).end(),
    );

  it.each([301, 302, 307, 308])('keep the method and the body on %i', async (status) => {
    const server = await redirecting(status);
    expect((await write(server.url)).redirects).toMatchObject([{ status, to: `${server.url}/to` }]);
    expect(server.requests[1]).toMatchObject({ method: 'POST', body: 'message' });
  });

  it('do not repeat a message that a 303 says was taken', async () => {
    const server = await redirecting(303);
    await expect(write(server.url)).rejects.toMatchObject({ sent: true, problem: { code: 'redirect' } });
    expect(server.requests).toHaveLength(1);
  });

  it('end at the limit', async () => {
    const server = await redirecting(302, '/again');
    await expect(read(server.url)).rejects.toMatchObject({
      problem: { hint: expect.stringContaining('10 redirects') },
    });
    expect(server.requests).toHaveLength(11);
  });
});

describe('retries', () => {
  const flaky = async (stumble) => {
    const server = await startServer((_request, response) =>
      server.requests.length > 1 ? response.end('fine') : stumble(response),
    );
    return server;
  };
  const stumbles = [
    ['a 503', (response) => response.writeHead(503).end('busy')],
    ['a reset', (response) => response.destroy()],
  ];

  it.each(stumbles)('repeat a read after %s', async (_name, stumble) => {
    expect(String((await read((await flaky(stumble)).url)).body)).toBe('fine');
  });

  it.each(stumbles)('never repeat a write or a guess after %s', async (_name, stumble) => {
    const servers = [await flaky(stumble), await flaky(stumble)];
    await Promise.allSettled([write(servers[0].url), read(servers[1].url, { kind: 'guess' })]);
    expect(servers.map(({ requests }) => requests.length)).toEqual([1, 1]);
  });
});

it('limits a reply by its size after decompression', async () => {
  const bomb = gzipSync(Buffer.alloc(20 << 20));
  const server = await startServer((_request, response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(bomb),
  );
  await expect(read(server.url, { limit: { bytes: 1 << 20, of: 'a test' } })).rejects.toThrow(
    'limit of 1 MiB for a test',
  );
});

it('says that a plain port does not speak TLS', async () => {
  const { url } = await startServer(() => {});
  await expect(read(url.replace('http', 'https'))).rejects.toMatchObject({
    sent: false,
    problem: { code: 'not-tls' },
  });
});

describe('connections', () => {
  /** How many connections carried two requests, made one after the other. */
  async function connectionsFor(fields, { status = 200, pauseMs = 0 } = {}) {
    const sockets = new Set();
    const { url } = await startServer((_request, response) => {
      sockets.add(response.socket);
      response.writeHead(status).end();
    });
    const net = new Net(discardingRecorder());
    onTestFinished(() => net.close());
    const request = { purpose: { label: 'Test' }, method: 'POST', url, headers: [], ...fields };
    const send = () => net.read({ ...request, timeout: { ms: 20_000, of: 'whole' } });
    vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => vi.useRealTimers());
    await send();
    vi.advanceTimersByTime(pauseMs);
    await send();
    return sockets.size;
  }

  it('are shared by reads, but not by messages', async () => {
    expect(await connectionsFor({ kind: 'read' })).toBe(1);
    expect(await connectionsFor({ kind: 'write' })).toBe(2);
  });

  it('carry a message of a burst only if they answered a moment ago', async () => {
    expect(await connectionsFor({ kind: 'write', inBurst: true })).toBe(1);
    expect(await connectionsFor({ kind: 'write', inBurst: true }, { pauseMs: 300 })).toBe(2);
  });

  it('are not trusted again after the server crashed on one', async () => {
    expect(await connectionsFor({ kind: 'write', inBurst: true }, { status: 500 })).toBe(2);
  });
});
