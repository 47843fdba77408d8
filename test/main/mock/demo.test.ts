import { afterAll, describe, expect, test } from 'vitest';
import { demoBehaviour, startDemoAgent } from '#main/mock/demo';
import { guide } from '#main/mock/demo-agent/guide';
import { serveAgent } from '#main/mock/server';
import { collect, connect, interfaces, textOf } from '../../support/mock-wire';

const agent = await startDemoAgent();
afterAll(() => agent.close());

describe.concurrent.each(interfaces)('the demo agent on $binding $version', (target) => {
  const client = connect(agent.url, target);

  test('echoes in chunks that join into the stored answer', async () => {
    const events = await collect(client.stream('héllo  wide\nworld 🌍'));
    expect(events.filter(({ parts }) => parts.length > 0)).toHaveLength(6);
    expect(textOf(...events)).toBe('You said: héllo  wide\nworld 🌍');
    expect(events.at(-1).state).toBe('completed');
    expect(textOf(await client.get(events[0].taskId))).toBe(textOf(...events));
  });

  test('returns the files and data that it was sent, past the 200 kB that the SDK allows', async () => {
    const file = { raw: Buffer.alloc(5_000_000, 'é\0').toString('base64'), mediaType: 'image/png' };
    const { parts } = await client.send([{ text: 'Look' }, file, { data: { a: [1] } }]);
    expect(parts.at(-1)).toEqual({ data: { a: [1] } });
    expect(parts.at(-2).raw === file.raw).toBe(true);
  });

  test('streams the guide after a progress note', async () => {
    const events = await collect(client.stream('STREAM a short guide to A2A'));
    expect(events[1]).toMatchObject({ state: 'working', note: 'Writing the guide…' });
    expect(events.length).toBeGreaterThan(100);
    expect(textOf(...events)).toBe(guide);
  });

  test('asks for input and completes the same task with the reply', async () => {
    const question = await client.send(' book, please');
    expect(question).toMatchObject({ state: 'input-required', note: 'For how many people?' });
    const events = await collect(client.stream('4', { taskId: question.taskId }));
    expect(events.at(-1)).toMatchObject({ state: 'completed', taskId: question.taskId });
    expect(textOf(...events)).toBe('Booked a table for 4.');
  });

  test('reports with text, a chart, a CSV file and data', async () => {
    const [text, chart, csv, data] = (await client.send("Report this week's sales")).parts;
    expect(text.text).toContain('1130 sales');
    expect(Buffer.from(chart.raw, 'base64').toString('latin1', 1, 4)).toBe('PNG');
    expect(Buffer.from(csv.raw, 'base64').toString()).toMatch(/^day,sales\r\nMonday,120\r\n/);
    expect(data.data.total).toBe(1130);
  });

  test('works on after its stream is dropped, and can be rejoined', async ({ onTestFinished }) => {
    // The work waits for the subscription, which would otherwise have to win a race with it.
    let release: () => void;
    const respond = async (turn) => {
      turn.working();
      await new Promise<void>((resolve) => {
        release = resolve;
      });
      await demoBehaviour.respond(turn);
    };
    const held = await serveAgent({ ...demoBehaviour, respond });
    onTestFinished(() => held.close());
    const client = connect(held.url, target);
    const stream = client.stream('Work for 2 seconds');
    const { taskId } = (await stream.next()).value;
    await stream.return();
    const subscription = client.subscribe(taskId);
    await subscription.next();
    release();
    const events = await collect(subscription);
    expect(events.at(-1).state).toBe('completed');
    expect(textOf(...events)).toBe('Worked for 2 seconds.');
  });

  test.each(['Work for 30 seconds', 'Book a table'])('cancels "%s" and tells subscribers', async (text) => {
    const { taskId } = await client.send(text, { wait: false });
    const subscription = client.subscribe(taskId);
    await subscription.next();
    expect((await client.cancel(taskId)).state).toBe('canceled');
    expect((await collect(subscription)).at(-1).state).toBe('canceled');
    expect((await client.cancel(taskId)).state).toBe('canceled');
  });

  test('fails with an explanation', async () => {
    expect(await client.send('Fail on purpose')).toMatchObject({
      state: 'failed',
      note: expect.stringContaining('you asked'),
    });
  });
});
