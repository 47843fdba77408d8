import { cardFor, startAgent } from '../support/agents';
import { expect, test } from './steps';

/** Each pair, with what only its own wire format shows. */
const pairs = [
  { label: 'JSON-RPC 1.0', line: /^POST .*jsonrpc/, request: '"SendStreamingMessage"' },
  { label: 'HTTP+JSON 1.0', line: /^POST .*rest\/message:stream/, request: '"parts"' },
  { label: 'gRPC 1.0', line: /^GRPC .*lf\.a2a\.v1/, request: '"parts"' },
  { label: 'JSON-RPC 0.3', line: /^POST .*jsonrpc/, request: '"message/stream"' },
  { label: 'HTTP+JSON 0.3', line: /^POST .*v1\/message:stream/, request: '"content"' },
  { label: 'gRPC 0.3', line: /^GRPC .*\/a2a\.v1/, request: '"content"' },
];

for (const { label, line, request } of pairs) {
  test(`an agent is found, read, streamed from and reopened offline on ${label}`, async ({
    page,
    loupe,
    user,
    demo,
  }) => {
    await user.add(demo.url.replace('http://', ''));
    await expect(page.getByRole('heading', { name: 'Stream an answer' })).toBeVisible();
    await expect(user.field('Card JSON')).toContainText('"name": "Demo agent"');

    await user.pick('Binding', label);
    await expect(user.button(`Binding: ${label}`)).toBeVisible();
    await page.getByRole('link', { name: 'Stream a short guide' }).click();
    await user.button('Send').click();

    async function expectAnswerAndTraffic() {
      await expect(user.log.getByRole('heading', { name: 'A short guide to A2A' })).toBeVisible();
      await expect(user.lastTurn).toContainText(`ask you a question.completed${label}`);
      const traffic = page.getByRole('complementary');
      await expect(traffic.getByText(line)).toBeVisible();
      await expect(traffic.getByText(/^(200|OK)$/)).toBeVisible();
      await traffic.getByRole('listbox', { name: 'Frames' }).press('End');
      await expect(traffic.getByRole('textbox', { name: 'Frame' })).toContainText(/completed/i);
      await user.tab('Request');
      await expect(user.field('Request body')).toContainText(request);
      await user.tab('Headers');
      await expect(traffic).toContainText(/content-type/i);
    }

    await expectAnswerAndTraffic();
    await demo.stop();
    await loupe.restart();
    await user.tab('Chat');
    await expectAnswerAndTraffic();
  });
}

test('the binding changes in the middle of a task, which then continues', async ({ user, demo }) => {
  await user.chatWith(demo.url);
  await user.say('Book a table');
  await expect(user.lastTurn).toContainText('For how many people?input-required');
  await user.pick('Binding', 'gRPC 0.3');
  await expect(user.button('Binding: gRPC 0.3')).toBeVisible();
  await user.say('four');
  await expect(user.lastTurn).toContainText('Booked a table for four.completedgRPC 0.3');
  await user.pick('Binding', 'Follow the card');
  await expect(user.button('Binding: JSON-RPC 1.0')).toBeVisible();
});

test('a version that we do not speak is named, and is called once the user picks another', async ({
  page,
  user,
}) => {
  const card = (url) =>
    cardFor(url, { supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '2.0' }] });
  const agent = await startAgent((_, reply) => reply.error(-32603, 'Reached'), { card });
  await user.chatWith(agent.url);
  await expect(page.getByRole('alert')).toContainText('2.0');
  await user.pick('Binding', 'JSON-RPC 2.0');
  await user.dialog.getByLabel('Version').selectOption('0.3');
  await user.button('Use this endpoint').click();
  await user.say('Hello');
  await expect(user.lastTurn.getByRole('alert')).toContainText('Reached');
  expect(agent.calls().map(({ json }) => json.method)).toEqual(['message/stream']);
});
