import { join } from 'node:path';
import { answerIn, startAgent } from '../support/agents';
import { answer, misdirected } from '../support/field-agents';
import { startFakeNacos } from '../support/nacos/fake.js';
import { operate } from '../support/nacos/operator.js';
import { startReplica } from '../support/nacos/services';
import { downloaded, expect, test } from './steps';

// Each job begins at the first screen, and takes only the steps that the window offers.
test.use({ viewport: { width: 900, height: 600 } });

test('debug a misbehaving agent', async ({ page, user }) => {
  const agent = await misdirected['advertises the port inside its container'].start();
  await user.chatWith(agent.url);
  await user.say('Where is my order?');
  await user.button('Diagnose').click();
  await expect(user.dialog).toContainText('The cause is at the step “Address”');
  await page.keyboard.press('Escape');
  await user.button(`Use ${agent.url}`).click();
  await expect(page.getByText('The endpoint is changed.')).toBeVisible();
  await user.button('Retry').click();

  await expect(user.lastTurn).toContainText('Where is my order?');
  await expect(user.lastTurn).toContainText(answer);
  await expect(user.field('Frame 1')).toContainText('TASK_STATE_WORKING');
  await expect(page.getByRole('tab', { name: 'Findings' })).toBeInViewport({ ratio: 1 });
});

test('onboard 50 agents from Nacos and hand over a report', async ({ page, user }) => {
  const nacos = await startFakeNacos();
  const operator = await operate(nacos, 'sales');
  for (let number = 1; number <= 50; number++) {
    const fault = number % 10 === 0 ? { description: undefined } : {};
    const replica = await startReplica({ card: { name: `门店 ${number}`, ...fault } });
    await operator.register(`shop-${number}`, replica, { agent_url: replica.url });
  }

  await user.button('Browse Nacos').click();
  await user.scanNacos(nacos);
  await page.getByRole('checkbox', { name: 'All 50 agents' }).click();
  await user.button(/^Add 50/).click();
  await user.button('Review them').click();
  await page.getByRole('radio', { name: 'Errors' }).click();
  await expect(page.getByRole('listbox', { name: 'Fleet' }).getByRole('option')).toHaveCount(5);

  const report = await downloaded(page, () => user.pick('Export report', 'HTML'));
  expect(report).toContain('5 of 50 failed');
  expect(report).toContain('门店 49');
  expect(report).not.toContain(nacos.password);
  expect(await downloaded(page, () => user.run('Export a report on the fleet'))).toContain('5 of 50 failed');
  await nacos.close();
});

test("open a colleague's workspace offline", async ({ page, loupe, user }) => {
  async function withFile(name, start) {
    const path = join(loupe.home, name);
    await loupe.choosePath(path);
    await start();
    if (loupe.host === 'desktop') return;
    await user.field('Path').fill(path);
    await page.keyboard.press('Enter');
    await expect(user.dialog).toBeHidden();
  }

  const agent = await startAgent((_, reply) => reply.stream(answerIn('Forty ', 'pomegranates')));
  await user.chatWith(agent.url);
  await user.say('Stock?');
  await expect(user.lastTurn).toContainText('completed');
  await withFile('handover.loupe', () => user.run('Save a copy'));
  await expect(page.getByText('Saved a copy')).toBeVisible();
  await withFile('mine.loupe', () => user.run('New workspace'));
  // The agent stays up only to count what reaches it.
  const asked = agent.requests.length;

  await expect(user.button('Open a .loupe file')).toBeVisible();
  const dataTransfer = await page.evaluateHandle(() => {
    const dropped = new DataTransfer();
    dropped.items.add(new File([''], 'handover.loupe'));
    return dropped;
  });
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer });
  await withFile('handover.loupe', () => user.button('Open workspace…').click());
  await expect(user.agents).toContainText('Test agent');
  await user.search('pomegranates');
  await user.dialog.getByRole('group', { name: 'Chats' }).getByText('Test agent').click();
  await expect(user.log).toContainText('Forty pomegranates');
  await expect(user.field('Frame 1')).toContainText('TASK_STATE_WORKING');
  await page.keyboard.press('ControlOrMeta+3');
  await expect(page.getByRole('list', { name: 'Timeline' })).toContainText('completed');
  expect(await downloaded(page, () => user.pick('Agent actions', 'Export a report'))).toContain('Test agent');
  expect(agent.requests.slice(asked)).toEqual([]);
});
