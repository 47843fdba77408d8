import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import WebSocket from 'ws';
import { startWebHost } from '#main/web/server';
import { limits } from '#shared/limits';

let folder;
let host;
let url;
let listeners;

const app = {
  async call(name, input) {
    if (name === 'measure') return { ok: true, value: input.map((file) => file.length) };
    return { ok: true, value: name === 'unsendable' ? 1n : { name, input } };
  },
  subscribe(listener) {
    listeners.add(listener);
    return () => listeners.delete(listener);
  },
};

beforeEach(async () => {
  folder = mkdtempSync(join(tmpdir(), 'loupe-web-'));
  mkdirSync(join(folder, 'renderer/assets'), { recursive: true });
  writeFileSync(join(folder, 'renderer/index.html'), '<h1>Loupe</h1>');
  writeFileSync(join(folder, 'renderer/assets/app.js'), 'export {};');
  writeFileSync(join(folder, 'private.txt'), 'private');
  listeners = new Set();
  host = await startWebHost({ app, rendererDir: join(folder, 'renderer') });
  url = new URL(host.url);
});

afterEach(async () => {
  await host.close();
  rmSync(folder, { recursive: true });
});

async function request(path, headers = {}, port = url.port) {
  const [response] = await once(get({ host: '127.0.0.1', port, path, headers }), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

async function openSocket(search = url.search, headers = {}, port = url.port) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/api${search}`, { headers });
  await once(socket, 'open');
  return socket;
}

async function exchange(socket, message) {
  socket.send(JSON.stringify(message));
  return JSON.parse(String(await once(socket, 'message').then(([data]) => data)));
}

describe('the page', () => {
  it('is served on loopback under a policy that allows nothing remote', async () => {
    const page = await request(`/${url.search}`);
    expect(url.hostname).toBe('127.0.0.1');
    expect(page).toMatchObject({ status: 200, body: '<h1>Loupe</h1>' });
    expect(page.headers['referrer-policy']).toBe('no-referrer');
    expect(page.headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
    expect(page.headers['content-security-policy']).not.toMatch(/https?:|\*|eval/);
  });

  it('loads its scripts with their type', async () => {
    expect((await request('/assets/app.js')).headers['content-type']).toMatch(/^text\/javascript/);
  });

  it.each(['/../private.txt', '/assets/..%2f..%2fprivate.txt', '/assets/%2e%2e/%2e%2e/private.txt'])(
    'gives no file outside its folder for %s',
    async (path) => {
      expect((await request(path + url.search)).status).toBeOneOf([400, 404]);
    },
  );
});

describe('access', () => {
  it.each([
    { Host: 'elsewhere.example' },
    { Host: 'localhost.elsewhere.example' },
    { Origin: 'https://elsewhere.example' },
    { Origin: 'http://127.0.0.1:1' },
    { Origin: 'null' },
  ])('is refused for %o even with the token', async (headers) => {
    expect((await request(`/${url.search}`, headers)).status).toBe(403);
    await expect(openSocket(url.search, headers)).rejects.toThrow('401');
  });

  it.each(['', '?token=', '?token=wrong'])('to the socket is refused for "%s"', async (search) => {
    await expect(openSocket(search)).rejects.toThrow('401');
  });

  it('works through a tunnel from another local port', async () => {
    const tunnel = createServer((near) => {
      const far = connect(Number(url.port), '127.0.0.1');
      near.on('error', () => far.destroy()).pipe(far);
      far.on('error', () => near.destroy()).pipe(near);
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void tunnel.close());
    await once(tunnel, 'listening');
    const { port } = tunnel.address();
    const headers = { Host: `localhost:${port}`, Origin: `http://localhost:${port}` };

    expect((await request(`/${url.search}`, headers, port)).status).toBe(200);
    const socket = await openSocket(url.search, headers, port);
    expect(await exchange(socket, { id: 1, name: 'app.info' })).toMatchObject({ result: { ok: true } });
  });
});

describe('the socket', () => {
  it('answers a call under its id', async () => {
    expect(await exchange(await openSocket(), { id: 7, name: 'a', input: { b: 1 } })).toEqual({
      id: 7,
      result: { ok: true, value: { name: 'a', input: { b: 1 } } },
    });
  });

  it('passes events on until the page leaves', async () => {
    const socket = await openSocket();
    const events = [{ type: 'changed', topic: 'agents' }];
    for (const listener of listeners) listener(events);
    expect(JSON.parse(String((await once(socket, 'message'))[0]))).toEqual({ events });
    socket.close();
    await vi.waitFor(() => expect(listeners.size).toBe(0));
  });

  it('takes three attachments of the largest size in one call', async () => {
    const file = Buffer.alloc(limits.attachmentBytes).toString('base64');
    const reply = await exchange(await openSocket(), { id: 1, name: 'measure', input: [file, file, file] });
    expect(reply.result.value).toEqual([file.length, file.length, file.length]);
  });

  it('answers with a problem when a result cannot be sent', async () => {
    const reply = await exchange(await openSocket(), { id: 1, name: 'unsendable' });
    expect(reply.result).toMatchObject({ ok: false, problem: { code: 'internal' } });
  });

  it.each(['{', 'null', '{"name":"a"}'])('closes on %s, and serves the next page', async (message) => {
    const socket = await openSocket();
    socket.send(message);
    expect((await once(socket, 'close'))[0]).toBe(1008);
    expect(await exchange(await openSocket(), { id: 1, name: 'a' })).toMatchObject({ id: 1 });
  });
});

it('names a port that is in use', async () => {
  await expect(startWebHost({ app, rendererDir: folder, port: Number(url.port) })).rejects.toMatchObject({
    problem: { message: `Port ${url.port} is already in use.`, hint: expect.stringContaining('--port') },
  });
});
