import { events, startAgent } from '../support/agents';
import { startBent } from '../support/bent-agent';
import { expect, test } from './steps';

async function sendAndFollow(page, user, text, how) {
  await user.button('Options').click();
  await page.getByLabel('Return without waiting').check();
  await page.getByLabel('Then follow the task').selectOption(how);
  await user.escape();
  await user.say(text);
}

test('after a kill, one click recovers a task, and one that cannot be found is settled by hand', async ({
  page,
  loupe,
  user,
}) => {
  const artifacts = [{ artifactId: 'answer', parts: [{ text: 'The first half, and the second.' }] }];
  const agent = await startAgent(({ json: { method, params } }, reply) => {
    if (method === 'GetTask') return reply.result(events.task('completed', { artifacts }).task);
    if (method === 'ListTasks') return reply.result({ tasks: [] });
    if (params.message.parts[0].text === 'Write')
      reply.emit(events.task('working'), events.chunk('The first half'));
  });
  await user.chatWith(agent.url);
  await user.say('Write');
  await expect(user.log).toContainText('The first half');
  await user.say('Unanswered');
  await expect.poll(() => agent.calls().length).toBe(2);
  await loupe.kill();
  await loupe.restart();

  await expect(page.getByText('The outcome of 2 messages is unknown.')).toBeVisible();
  await user.tab('Chat');
  await expect(user.lastTurn).toContainText('outcome unknown');
  expect(agent.calls()).toHaveLength(2);
  await user.button('Recover all').click();
  await expect(user.log.getByRole('article').first()).toContainText('The first half, and the second.');
  await expect(user.lastTurn).toContainText('None of the tasks that the agent lists holds this message.');

  await user.button('Unfinished tasks').click();
  await expect(page.getByRole('listbox', { name: 'Task list' }).getByRole('option')).toHaveText([
    /Unanswered/,
  ]);
  await user.pick('Settle by hand', 'It failed');
  await expect(page.getByText('failed, by hand')).toBeVisible();
  await expect(page.getByText('Nothing is unfinished')).toBeVisible();
  expect(agent.calls().filter(({ json }) => json.params.message)).toHaveLength(2);
});

test('a task is followed by push, and the receiver shows its deliveries and a refusal', async ({
  page,
  user,
  demo,
}) => {
  // The turn cannot end before its snapshot has come, so it is seen while it is followed.
  let release: () => void;
  const seen = new Promise<void>((resolve) => {
    release = resolve;
  });
  const agent = await startBent(({ method }) => method === 'GetTask' && seen, { behind: demo.url });
  await user.chatWith(agent.url);
  await sendAndFollow(page, user, 'Work for 2 seconds', 'push');
  await expect(user.lastTurn).toContainText('by push');
  release();
  await expect(user.lastTurn).toContainText('completed');
  await user.tab('Tasks');
  await expect(page.getByRole('list', { name: 'Timeline' }).getByRole('listitem').last()).toContainText(
    'completed',
  );
  await user.button('List configs').click();
  const webhook = await page.getByText(/\/push\/loupe-/).textContent();

  await fetch(webhook, { method: 'POST', body: '{}' });
  await user.button('Unfinished tasks').click();
  await user.tab('Push receiver');
  const deliveries = page.getByRole('listbox', { name: 'Deliveries' }).getByRole('option');
  await expect(deliveries.first()).toContainText('It carried no token.');
  await expect(deliveries.nth(1)).toContainText('accepted');
  await deliveries.nth(1).click();
  await user.button('Stop the receiver').click();
  await expect(user.button('Start the receiver')).toBeVisible();
  await agent.close();
});

test("the agent's own list is filtered, and a task in it is followed and cancelled", async ({
  page,
  user,
  demo,
}) => {
  await user.chatWith(demo.url);
  await user.say('Hello');
  await expect(user.lastTurn).toContainText('completed');
  await sendAndFollow(page, user, 'Work for 60 seconds', '');
  await expect(user.button('Ask the agent')).toBeVisible();
  await user.tab('Tasks');
  await page.getByRole('radio', { name: 'On the agent' }).click();
  await page.getByLabel('State').selectOption('working');
  await user.button('List tasks').click();
  const listed = page.getByRole('listbox', { name: 'Task list' }).getByRole('option');
  await expect(listed).toHaveCount(1);
  await listed.click();
  await expect(page.getByText('Status message')).toBeVisible();
  await user.pick('Follow', 'Follow by polling');
  await expect(user.lastTurn).toContainText('by polling');
  await page.getByRole('button', { name: 'Stop', exact: true }).click();
  await expect(user.lastTurn).toContainText('canceled');
});

test('one message is compared over the six interfaces of the demo', async ({ page, user, demo }) => {
  await user.add(demo.url);
  await user.tab('Compare');
  await user.field('Text to compare').fill('Hello there');
  await user.button('Compare bindings').click();
  await expect(page.getByText('All 6 interfaces agree')).toBeVisible();
  await expect(page.getByRole('cell', { name: 'You said: Hello there' })).toHaveCount(6);
  await page.getByRole('rowheader').getByRole('button', { name: 'gRPC 0.3' }).click();
  await expect(user.lastTurn).toContainText('gRPC 0.3');
});
