import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { bent } from './setup';

test('a stall of our own between the last event and the close is no fault of the agent', async () => {
  let stalled = false;
  const { check } = await bent(async (call) => {
    if (call.method !== 'SendStreamingMessage' || stalled) return undefined;
    const reply = await call.forward();
    const flush = async () => {
      if (stalled) return;
      stalled = true;
      // The last event is read first, and then this process hears nothing for longer than it would wait.
      await sleep(50);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2100);
    };
    return new Response(reply.body.pipeThrough(new TransformStream({ flush })), reply);
  });
  // The agent lives in this process and stalls with it, so its other streams may rightly be found wanting.
  expect((await check({ allowTasks: true })).cell('stream-closes').outcome).toBe('pass');
  expect(stalled).toBe(true);
});
