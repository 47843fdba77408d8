import { expect, test } from 'vitest';
import { plainCard } from '#main/mock/card';
import { serveAgent } from '#main/mock/server';
import { openApp } from '../../support/app';
import { closeWithTest, startMock } from '../../support/mocks';

test('a fixed reply holds text, data and files, with the input put in once', async () => {
  const reply = {
    when: 'ORDER',
    text: 'Got {{input}}: {{data.qty}} of {{data.sku}}, with {{files}}',
    data: { qty: '{{data.qty}}', missing: '{{data.constructor}}' },
    files: [{ name: 'order.csv', mediaType: 'text/csv', text: 'sku\n{{data.sku}}' }],
  };
  const mock = await startMock({ replies: [reply] });
  const parts = [
    { kind: 'text', text: 'an order $& {{port}}' },
    { kind: 'data', data: { sku: 'A-1', qty: 2 } },
    { kind: 'file', name: 'a.txt', mediaType: 'text/plain', base64: 'YQ==' },
  ];
  expect((await mock.ask('', { parts })).reply.outputs[0].parts).toMatchObject([
    { text: 'Got an order $& {{port}}: 2 of A-1, with a.txt' },
    { data: { qty: 2, missing: null } },
    { name: 'order.csv', base64: btoa('sku\nA-1') },
  ]);
  expect((await mock.ask('something else')).text).toBe('You said: something else');
});

test('a reply can ask a question, and the next one finishes the same task', async () => {
  const mock = await startMock({
    replies: [
      { when: 'book', state: 'input-required', text: 'For how many?' },
      { text: 'Booked for {{input}}.' },
    ],
  });
  const asked = await mock.ask('Book a table');
  const done = await mock.ask('4', { conversationId: asked.conversationId });
  expect([asked.reply.state, asked.text]).toEqual(['input-required', 'For how many?']);
  expect([done.reply.taskId, done.text]).toEqual([asked.reply.taskId, 'Booked for 4.']);
});

test('a mock is saved but not started by opening, and its agent follows it to another port', async () => {
  const { app, mockId, agentId, url } = await startMock({ replies: [{ text: 'Saved.' }] });
  await app.close();
  const reopened = openApp({ home: app.home });
  expect(await reopened.call('mocks.list')).toEqual([{ id: mockId, name: 'Mock agent', hasFaults: false }]);
  expect((await reopened.call('mocks.start', { mockId })).url).toBe(url);

  await reopened.call('mocks.stop', { mockId });
  closeWithTest(
    await serveAgent({ card: plainCard('Squatter'), respond() {} }, { port: Number(new URL(url).port) }),
  );
  expect((await reopened.call('mocks.start', { mockId })).url).not.toBe(url);
  expect((await reopened.ask(agentId, 'Hello')).text).toBe('Saved.');
});

test('starting twice at once makes one listener, and removing frees it', async () => {
  const app = openApp();
  const { id: mockId } = await app.call('mocks.create', {});
  const [first, second] = await Promise.all([1, 2].map(() => app.call('mocks.start', { mockId })));
  expect(second.url).toBe(first.url);
  await app.call('mocks.remove', { mockId });
  await expect(fetch(first.url)).rejects.toThrow();
  expect(await app.call('mocks.list')).toEqual([]);
});

test('a card or a reply that cannot be read is named', async () => {
  const { app, configure } = await startMock();
  await expect(app.call('mocks.create', { cardText: '{"name": ' })).rejects.toThrow(
    'The card cannot be read.',
  );
  await expect(configure({ replies: [{ txet: 'a' }] })).rejects.toThrow(
    'at replies[0]: Unrecognized key: "txet"',
  );
});
