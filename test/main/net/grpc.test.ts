import { once } from 'node:events';
import { createServer } from 'node:http2';
import { expect, it, onTestFinished } from 'vitest';
import { prefixGrpcMessage } from '#main/net/framing';
import { Net } from '#main/net/net';
import { discardingRecorder } from '#main/net/request';

/** A server that answers each call with these messages and this status, all at once. */
async function start(messages = ['hi'], status = 0) {
  const sessions = [];
  const server = createServer().on('session', (session) => sessions.push(session));
  server.on('stream', (stream) => {
    stream.resume().respond({ 'content-type': 'application/grpc' }, { waitForTrailers: true });
    stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': status }));
    stream.end(Buffer.concat(messages.map((text) => prefixGrpcMessage(Buffer.from(text)))));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const net = new Net(discardingRecorder());
  onTestFinished(() => {
    net.close();
    server.close();
  });
  const call = (kind) =>
    net.read({
      purpose: { label: 'Test' },
      method: 'GRPC',
      url: `http://127.0.0.1:${server.address().port}/Service/Method`,
      headers: [],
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

it.each([0, 13])('keeps the messages that arrive together with status %i', async (status) => {
  const messages = Array.from({ length: 50 }, (_, index) => `${index},`);
  const { body, grpcStatus } = await (await start(messages, status)).call('read');
  expect([String(body), grpcStatus.code]).toEqual([messages.join(''), status]);
});
