import { join } from 'node:path';
import { answerIn, startAgent } from '../support/agents';
import { answer, misdirected } from '../support/field-agents';
import { startFakeNacos } from '../support/nacos/fake.js';
import { operate } from '../support/nacos/operator.js';
import { startReplica } from '../support/nacos/services';
import { keyboardOn } from './keyboard';
import { downloaded, expect, test } from './steps';

// Each job begins at the first screen, and is done by the keyboard alone, in the smallest window.
test.use({ viewport: { width: 900, height: 600 } });

test('debug a misbehaving agent', async ({ page, user }) => {
  const agent = await misdirected['advertises the port inside its container'].start();
  const keys = keyboardOn(page);
  await keys.see('the first screen', user.button('Try the demo agent'), user.field('Agent URL'));
  await keys.type(`${agent.url}\n`);
  await keys.see('the preview', page.getByText('Addresses tried'), user.button('Add agent'));
  await keys.press('Enter');
  await keys.see('the card', page.getByRole('tab', { name: 'Card', selected: true }), page.getByRole('main'));
  await keys.press('ControlOrMeta+2');
  await keys.see('the chat', user.log, user.field('Message'));
  await keys.type('Where is my order?\n');
  await keys.see('the failure', user.lastTurn.getByRole('alert'));

  await keys.use(user.button('Diagnose'));
  await keys.see('the cause', user.dialog.getByText('The cause is at the step “Address”'));
  await keys.use(user.dialog.getByRole('button', { name: `Use ${agent.url}` }));
  await keys.see('the remedy', user.dialog.getByText('No fault was found'), user.button('Done'));
  await keys.press('Enter');
  await keys.see('the chat again', user.lastTurn, user.button('Diagnose'));
  await expect(user.button(`Use ${agent.url}`)).toBeHidden();
  await keys.use(user.button('Retry'));
  await keys.see('the answer', user.lastTurn.getByText(answer));

  await expect(user.lastTurn).toContainText('Where is my order?');
  await expect(user.agents).toContainText('Reached');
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
  const keys = keyboardOn(page);
  const rowsOf = (name) => page.getByRole('listbox', { name }).getByRole('option');

  await keys.see('the first screen', user.button('Browse Nacos'), user.field('Agent URL'));
  await user.run('Connect to Nacos');
  await keys.see('the connection', user.dialog, user.field('Addresses'));
  await keys.type(nacos.origin);
  await keys.fill(user.field('User name'), nacos.username);
  await keys.fill(page.getByLabel('Password'), nacos.password);
  await keys.use(user.button('Test connection'));
  await keys.see('the test', page.getByText('Connected to Nacos'));
  await keys.reach(page.getByRole('combobox', { name: 'Namespace' }));
  await keys.press('End');
  await keys.use(user.button('Save and scan'));
  await keys.see('the scan', user.button('Add all 50'), page.getByRole('listbox', { name: 'Scan results' }));
  await expect(rowsOf('Scan results').nth(1)).toContainText('门店 2');
  await keys.use(user.button('Add all 50'));
  await keys.see('added', page.getByText('Added 50 agents'));

  await keys.press('ControlOrMeta+k');
  await keys.see('the next step', user.dialog.getByRole('option', { name: 'Review them', selected: true }));
  await keys.press('Enter');
  await keys.see('the fleet', rowsOf('Fleet').first(), page.getByRole('main'));
  await keys.reach(page.getByRole('radio', { name: 'All' }));
  await keys.press('ArrowRight');
  await expect(page.getByRole('radio', { name: 'Errors' })).toBeFocused();
  await keys.press('Space');
  await expect(rowsOf('Fleet')).toHaveText([/门店 10/, /门店 20/, /门店 30/, /门店 40/, /门店 50/]);
  await keys.use(user.button('Export report'));
  await keys.see('the formats', page.getByRole('menu'), page.getByRole('menuitem', { name: 'HTML' }));
  const report = await downloaded(page, () => keys.press('Enter'));
  await keys.see('the report', page.getByRole('main'), user.button('Export report'));
  expect(report).toContain('5 of 50 failed');
  expect(report).toContain('门店 49');
  expect(report).not.toContain(nacos.password);
  expect(await downloaded(page, () => user.run('Export a report on the fleet'))).toContain('5 of 50 failed');

  await user.run('门店 49');
  await keys.see('one of them', page.getByRole('heading', { name: '门店 49' }), page.getByRole('main'));
  await expect(user.agents.filter({ hasText: '门店 49' })).toBeInViewport();
  await nacos.close();
});

test("open a colleague's workspace offline", async ({ page, loupe, user }) => {
  const keys = keyboardOn(page);
  async function withFile(name, start) {
    await loupe.choosePath(join(loupe.home, name));
    await start();
    if (loupe.host === 'desktop') return;
    await keys.see(`the path of ${name}`, user.dialog, user.field('Path'));
    await keys.type(`${name}\n`);
    await expect(user.dialog).toBeHidden();
  }

  // The colleague's part.
  const agent = await startAgent((_, reply) => reply.stream(answerIn('Forty ', 'pomegranates')));
  await user.chatWith(agent.url);
  await user.say('Stock?');
  await expect(user.lastTurn).toContainText('completed');
  await withFile('handover.loupe', () => user.run('Save a copy'));
  await expect(page.getByText('Saved a copy')).toBeVisible();
  await withFile('mine.loupe', () => user.run('New workspace'));
  await expect(user.button('Open a .loupe file')).toBeVisible();
  // The agent stays up only to count what reaches it.
  const asked = agent.requests.length;
  await page.clock.setFixedTime(Date.now() + 3.5 * 86_400_000);
  await loupe.restart();

  await keys.see('the first screen', user.button('Open a .loupe file'), user.field('Agent URL'));
  await withFile('handover.loupe', () => keys.press('ControlOrMeta+o'));
  await keys.see('the card', page.getByRole('main').getByText('Reached 3 d ago'), page.getByRole('main'));
  await user.search('pomegranates');
  await keys.see('the search', user.dialog.getByRole('option', { name: 'Test agent', selected: true }));
  await keys.press('Enter');
  await keys.see('the chat', user.log.getByText('Forty pomegranates'), user.field('Message'));
  await expect(user.field('Frame 1')).toContainText('TASK_STATE_WORKING');
  await keys.press('ControlOrMeta+3');
  await keys.see('the task', page.getByRole('list', { name: 'Timeline' }).getByText('completed'));
  await keys.press('ControlOrMeta+4');
  await keys.see('the traffic', user.field('Frame 1'));
  expect(await downloaded(page, () => user.run('Export a report'))).toContain('Test agent');
  expect(agent.requests.slice(asked)).toEqual([]);
});
