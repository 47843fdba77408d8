import { describe, expect, test } from 'vitest';
import { events } from '../../../support/agents';
import { bent, unauthorized } from './setup';

const runOn = async (bend, { options = {}, ...setup } = {}) => (await bent(bend, setup)).check(options);
const withoutMessage = async (call) => {
  const { error, ...envelope } = await (await call.forward()).json();
  return Response.json({ ...envelope, error: { ...error, message: undefined } });
};
const page = (status) => new Response('<h1>No</h1>', { status, headers: { 'content-type': 'text/html' } });
const rest = { bindings: ['HTTP+JSON'] };

describe('the reply rules judge a refusal that its probe accepts', () => {
  test.for([
    ['broken JSON', ({ verb, sent }) => verb === 'POST' && !sent],
    ['an unknown method', ({ method }) => method === 'NoSuchMethod'],
    ['an unknown version', ({ headers }) => headers['a2a-version'] === '99.0'],
    ['a bad page size', ({ params }) => params?.pageSize === -1],
    ['a message with no role', ({ message }) => message && !message.role, { allowTasks: true }],
  ])('%s', async ([, isOdd, options]) => {
    const run = await runOn((call) => isOdd(call) && withoutMessage(call), { options });
    expect(run.failed).toEqual(['error-shape']);
    expect(run.cell('error-shape').reason).toBe('The error has no message.');
  });

  test('a web page with the right status', async () => {
    const run = await runOn(({ path }) => path.includes('pageSize=-1') && page(400), rest);
    expect(run.failed).toEqual(['error-shape']);
  });
});

test('a reply that its probe faults is one failure, and the cell names what was tried', async () => {
  const run = await runOn(({ path }) => path.includes('historyLength=many') && page(500), rest);
  expect(run.failed).toEqual(['rpc-bad-request']);
  const { findings, tried } = run.cell('rpc-bad-request');
  expect(tried[findings[0].exchangeId]).toBe('A history length that is no number');
});

test('a firewall that forbids a malformed request is not taken to want credentials', async () => {
  const run = await runOn(({ verb, sent }) => verb === 'POST' && !sent && page(403));
  expect([run.failed, run.cell('auth-challenge').outcome]).toEqual([[], 'skipped']);
});

test('a reply that need not be 1.0 is not held to it', async () => {
  const run = await runOn(({ sent, headers, verb }) => {
    if (Array.isArray(sent)) return Response.json([]);
    if (sent && !('id' in sent)) return new Response(null, { status: 204 });
    const error = { code: -32601, message: 'No such method in 0.3.', data: 'GetTask' };
    return (
      verb === 'POST' && !headers['a2a-version'] && Response.json({ jsonrpc: '2.0', id: sent.id, error })
    );
  });
  expect(run.failed).toEqual([]);
});

test('an agent that wants credentials which its card does not declare is told so', async () => {
  const run = await runOn(({ verb }) => verb === 'POST' && unauthorized());
  expect(run.cell('auth-challenge').reason).toMatch('its card declares no security scheme');
});

test('a stream that stays open for input is left once its task has been read back', async () => {
  const { task } = events.task('input-required');
  const wasOpen = [];
  let stream: AbortSignal | undefined;
  const bend = ({ method, params, sent, signal, result }) => {
    if (method === 'GetTask' && params.id === task.id) {
      wasOpen.push(!stream.aborted);
      return result(task);
    }
    if (method !== 'SendStreamingMessage' || params.message.parts[0].text !== 'Ask') return undefined;
    stream = signal;
    const frame = `data: ${JSON.stringify({ jsonrpc: '2.0', id: sent.id, result: { task } })}\n\n`;
    const body = new ReadableStream({ start: (controller) => controller.enqueue(frame) });
    return new Response(body, { headers: { 'content-type': 'text/event-stream' } });
  };
  const prompts = { usual: 'Ask', long: 'Work for 600 seconds' };
  const run = await runOn(bend, { options: { allowTasks: true, prompts } });
  expect([run.failed, run.cell('stream-basic').outcome, wasOpen[0]]).toEqual([[], 'pass', true]);
});
