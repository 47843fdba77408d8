import { answerIn, events } from '../support/agents';
import { asking, endless, startMember, startModel, toolCall } from '../support/teams';
import { seriousFindings } from './looks';
import { expect, test } from './steps';

const viewOf = (page) => ({
  state: page.getByRole('status', { name: 'State of the run' }),
  result: page.getByRole('region', { name: 'Result' }),
  timeline: page.getByRole('list', { name: 'Timeline' }),
  node: (name) => page.getByRole('region', { name: 'Graph' }).getByRole('button', { name }),
  run: () => page.getByRole('button', { name: 'Run', exact: true }).click(),
});

async function build(page, user, mode, members) {
  for (const { url } of Object.values(members)) await user.add(url);
  await user.button('Teams').click();
  await user.button('New team').click();
  await user.field('Name').fill('供应链协同 team');
  await page.getByRole('radio', { name: mode }).click();
  for (const name of Object.keys(members)) {
    await user.button('Add a member').click();
    await user.dialog.getByRole('button', { name }).click();
  }
  await user.field('Usual request').fill('go');
  // The editor keeps its changes through a visit elsewhere.
  await user.agents.first().click();
  await user.button('Teams').click();
}

async function expectAccessible(page, name) {
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    expect.soft(await seriousFindings(page), `${name}, ${colorScheme}`).toEqual([]);
  }
}

test('the order example runs from the first screen, reopens, and runs again', async ({
  page,
  user,
  loupe,
}) => {
  const { state, result, timeline, node, run } = viewOf(page);
  await user.button('Order and stock').click();
  await expect(result).toContainText('Stock is reserved for order A-1042');
  await node('Stock agent').press('Enter');
  await expect(timeline.getByRole('button', { name: 'Stock agent' })).toBeFocused();
  await expect(timeline).toContainText('order.txt');
  await expectAccessible(page, 'chain');

  await loupe.restart();
  await user.button('Teams').click();
  await expect(state).toHaveText('completed');
  await user.field('Request').fill('9 chairs');
  await run();
  await expect(result).toContainText('9 chairs');
  await node('Order agent').click();
  await user.button('Open the conversation').click();
  await expect(user.log).toContainText('Order A-1042 is placed: 9 chairs');
});

test('the report example runs from the first screen', async ({ page, user }) => {
  const { result } = viewOf(page);
  await user.button('Weekly report').click();
  await expect(result).toContainText('282 in all');
  await expect(result.getByRole('img', { name: 'orders.svg' })).toBeVisible();
  await expectAccessible(page, 'star');
});

test('a star shows who asks, who failed and who works, and is answered, retried and canceled', async ({
  page,
  user,
}) => {
  const { state, timeline, node, run } = viewOf(page);
  const long = '华东区域仓储与库存调度智能体（预发布环境第二副本）';
  let calls = 0;
  const members = {
    Sizer: await startMember('Sizer', asking),
    [long]: await startMember(long, (_, reply) =>
      calls++ ? reply.stream(answerIn('有货')) : reply.error(-32603, 'Database down'),
    ),
    Forecaster: await startMember('Forecaster of very long range demand across regions', endless),
  };
  await build(page, user, 'Star', members);
  await user.button('Save').click();
  await run();
  await expect(node(long)).toContainText('call failed');
  await expect(timeline).toContainText('Which size?');
  await expectAccessible(page, 'busy');
  await user.field('Your answer to Sizer').fill('L');
  await page.keyboard.press('Enter');
  await expect(node('Sizer')).toContainText('completed');
  await user.button('Retry this hop').click();
  await expect(node(long)).toContainText('completed');
  await user.button('Cancel the run').click();
  await expect(state).toHaveText('canceled');
  expect(members.Forecaster.cancels()).toHaveLength(1);
});

test('a killed run reopens as interrupted, and goes on with nothing sent twice', async ({
  page,
  user,
  loupe,
}) => {
  const { state, result, node, run } = viewOf(page);
  const members = { Slow: await startMember('Slow', endless), Next: await startMember('Next') };
  await build(page, user, 'Chain', members);
  await user.button('Save').click();
  await run();
  await expect(page.getByText('1 task running')).toBeVisible();
  await node('Slow').click();
  // The task has to be named in the record, or there would be nothing to ask after.
  await user.button('Show traffic').click();
  await expect(user.dialog.getByRole('textbox', { name: 'Frame 1' })).toContainText('task-1');
  await loupe.kill();
  await loupe.restart();
  await user.button('Teams').click();
  await expect(state).toHaveText('interrupted');
  expect(members.Slow.calls()).toHaveLength(1);
  await user.button('Ask the agent').click();
  await expect(result).toContainText('Next(late)');
  expect(members.Slow.messages()).toHaveLength(1);
});

test('a lead is set up in the editor, and its refused calls show', async ({ page, user }) => {
  const { result, timeline, run } = viewOf(page);
  const calls = [toolCall('stock_1', { message: 'lamps?' }), toolCall('weather', {})];
  const model = await startModel((step) => [calls, 'There are lamps.'][step]);
  await build(page, user, 'Lead', {
    Stock: await startMember('Stock'),
    Billing: await startMember('Billing'),
  });
  await user.field('Endpoint').fill(`127.0.0.1:${model.port}/v1/`);
  await user.field('API key').fill('sk-typed-in-the-window');
  await user.button('Save').click();
  await expect(page.getByRole('alert')).toContainText('The lead has no model.');
  await user.field('Model').fill('scripted');
  await expectAccessible(page, 'editor');
  await user.button('Save').click();
  await run();
  await expect(result).toContainText('There are lamps.');
  await timeline.getByRole('button', { name: '1 refused' }).click();
  await expect(timeline).toContainText('There is no tool "weather"');
  await expectAccessible(page, 'lead');
  expect(model.requests[0].headers.authorization).toBe('Bearer sk-typed-in-the-window');
});

test('a task that failed under a lead is retried from its row', async ({ page, user }) => {
  const { result, timeline, run } = viewOf(page);
  let tries = 0;
  const flaky = (_, reply) => reply.stream(++tries === 1 ? [events.task('failed')] : answerIn('Found'));
  const calls = [toolCall('stock_1', { message: 'lamps?' })];
  const model = await startModel((step) => (step === 0 ? calls : `It has ${model.results()[0].state}.`));
  await build(page, user, 'Lead', { Stock: await startMember('Stock', flaky) });
  await user.field('Endpoint').fill(model.url);
  await user.field('Model').fill('scripted');
  await user.button('Save').click();
  await run();
  await expect(result).toContainText('It has failed.');
  await timeline.getByRole('button', { name: 'task failed' }).click();
  await user.button('Retry this hop').click();
  await expect(result).toContainText('It has completed.');
  await expect(timeline).toContainText('earlier answer');
});
