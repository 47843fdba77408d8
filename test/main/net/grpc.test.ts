import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:http2';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { splitMessages } from '#main/net/framing';
import { MessageCutter, prefixGrpcMessage } from '#main/net/grpc-messages';
import { Net } from '#main/net/net';
import { discardingRecorder } from '#main/net/request';

const framed = (...messages) => Buffer.concat(messages.map((each) => prefixGrpcMessage(Buffer.from(each))));
const compressed = (bytes) => framed(gzipSync(bytes)).fill(1, 0, 1);

/** Answers with these bytes and these trailers, all at once. */
const answering =
  (body, trailers = { 'grpc-status': 0 }) =>
  (stream) => {
    stream.respond({ 'content-type': 'application/grpc' }, { waitForTrailers: true });
    stream.on('wantTrailers', () => stream.sendTrailers(trailers)).end(body);
  };

async function start(answer = answering(framed('hi')), server = createServer()) {
  const sessions = [];
  server.on('session', (session) => sessions.push(session));
  server.on('stream', (stream, headers) =>
    stream
      .on('error', () => {})
      .on('end', () => answer(stream, headers))
      .resume(),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const net = new Net(discardingRecorder());
  onTestFinished(() => {
    net.close();
    server.close();
  });
  const call = (kind = 'guess', headers = []) =>
    net.read({
      purpose: { label: 'Test' },
      method: 'GRPC',
      url: `http://127.0.0.1:${server.address().port}/Service/Method`,
      headers,
      kind,
      timeout: { ms: 20_000, of: 'whole' },
    });
  return { sessions, call };
}

it('shares a connection between reads, and gives a message its own', async () => {
  const { sessions, call } = await start();
  await call('read');
  await call('read');
  expect(sessions).toHaveLength(1);
  await call('write');
  expect(sessions).toHaveLength(2);
});

it('leaves a connection that the server has closed', async () => {
  const { sessions, call } = await start();
  await call('guess');
  await new Promise((resolve) => sessions[0].close(resolve));
  expect((await call('guess')).grpcStatus.name).toBe('OK');
  expect(sessions).toHaveLength(2);
});

it('moves a call that the server refused unread to a new connection, even a message', async () => {
  const { sessions, call } = await start((stream) =>
    sessions.length === 1 ? stream.close(7) : answering(framed('hi'))(stream),
  );
  expect(String((await call('write')).body)).toBe('hi');
  expect(sessions).toHaveLength(2);
});

it('gives up on a server that refuses every call', async () => {
  const { sessions, call } = await start((stream) => stream.close(7));
  await expect(call('write')).rejects.toMatchObject({ problem: { code: 'reset' } });
  expect(sessions).toHaveLength(3);
});

it.each([0, 13])('keeps the messages that arrive together with status %i', async (status) => {
  const messages = Array.from({ length: 50 }, (_, index) => `${index},`);
  const { body, grpcStatus } = await (
    await start(answering(framed(...messages), { 'grpc-status': status }))
  ).call();
  expect([String(body), grpcStatus.code]).toEqual([messages.join(''), status]);
});

it('reads a reply of which some messages are compressed', async () => {
  const { call } = await start(
    answering(Buffer.concat([compressed('one, '), framed('two, '), compressed('three')])),
  );
  expect(String((await call()).body)).toBe('one, two, three');
});

it('finds the messages, compressed or not, wherever the network cuts them', () => {
  const messages = fc.array(fc.tuple(fc.uint8Array({ maxLength: 40 }), fc.boolean()), { maxLength: 8 });
  const property = fc.property(messages, fc.integer({ min: 1, max: 60 }), (sent, step) => {
    const wire = Buffer.concat(sent.map(([bytes, zips]) => (zips ? compressed(bytes) : framed(bytes))));
    const taken = [];
    const cutter = new MessageCutter((batch) => taken.push(batch));
    for (let at = 0; at < wire.length; at += step) cutter.push(wire.subarray(at, at + step));
    expect(taken.flatMap(splitMessages)).toEqual(sent.map(([bytes]) => Buffer.from(bytes)));
    expect(cutter.isInsideMessage).toBe(false);
  });
  fc.assert(property, { seed: 1 });
});

it.each([
  ['announces', () => Buffer.from([0, 0x7f, 0xff, 0xff, 0xff])],
  ['unpacks to', () => compressed(Buffer.alloc(129 * 1024 * 1024))],
])('refuses a message that %s more than the limit', async (_how, body) => {
  const { call } = await start(answering(body()));
  await expect(call()).rejects.toThrow('larger than the limit of 128 MiB');
});

it('reads a status that comes with no response before it', async () => {
  const trailers = { 'grpc-status': 5, 'grpc-message': 'No t%C3%A2che, 100% sure', 'x-id': '7' };
  const { call } = await start((stream) => stream.respond(trailers, { endStream: true }));
  expect(await call()).toMatchObject({
    grpcStatus: { code: 5, name: 'NOT_FOUND', details: 'No tâche, 100% sure' },
    trailers: expect.arrayContaining([['x-id', '7']]),
  });
});

it.each([
  [401, 'UNAUTHENTICATED'],
  [404, 'UNIMPLEMENTED'],
  [200, 'UNKNOWN'],
])('takes a web page with status %i for %s', async (status, name) => {
  const { call } = await start((stream) => {
    stream.respond({ ':status': status, 'content-type': 'text/html' });
    stream.end('<h1>Sign in</h1>');
  });
  const details = `It is an HTTP ${status} response of type text/html, not gRPC.`;
  expect((await call()).grpcStatus).toMatchObject({ name, details });
});

it.each([
  ['has no status', answering(framed('hi'), {})],
  ['ends inside a message', answering(framed('hello').subarray(0, -1))],
  ['is reset', (stream) => stream.close(8)],
  ['loses its connection', (stream) => stream.session.destroy()],
])('a call that %s is no success, and may have arrived', async (_how, answer) => {
  const { call } = await start(answer);
  await expect(call('write')).rejects.toMatchObject({ sent: true, problem: { code: 'reset' } });
});

it('sends nothing to a server that speaks only HTTP/1.1', async () => {
  const { call } = await start(undefined, createHttpServer());
  await expect(call('write')).rejects.toMatchObject({ sent: false, problem: { code: 'bad-reply' } });
});

it('sends metadata as it is given, and names a header that HTTP/2 forbids', async () => {
  const { call } = await start((stream, headers) => answering(framed(headers['x-tag']))(stream));
  const twice = [
    ['X-Tag', 'a'],
    ['x-tag', 'b'],
  ];
  expect(String((await call('guess', twice)).body)).toBe('a, b');
  await expect(call('write', [['Upgrade', 'h2c']])).rejects.toMatchObject({
    sent: false,
    problem: { code: 'invalid-input' },
  });
});
