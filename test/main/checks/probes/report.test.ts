import { expect, test } from 'vitest';
import { runCli } from '../../../support/cli';
import { bent } from './setup';

const verdictIn = (html) => /<div class="verdict.*/.exec(html)[0];

async function textReport(app) {
  const { workspace } = await app.call('app.info');
  return (await runCli(['report', '--workspace', workspace.path])).stdout;
}

test('a warning reads as one in the report, whose verdict says what was not tried', async () => {
  const { app, agentId, check } = await bent((call) => call.params?.fieldFromTheFuture && call.error(-32602));
  const report = () => app.call('qa.report', { agentId, format: 'html' });
  expect(verdictIn(await report())).toMatch(/Passed.*live checks have not been run/);
  expect(await textReport(app)).toContain('checks: not run');

  await check();
  const html = await report();
  expect(verdictIn(html)).toMatch(/Passed<\/strong><p>1 warning<\/p>.*no probe sent a message/);
  expect(html).toMatch(/<th scope="row">unknown-field<.*<td class="warning">warning</);
});

test('the report says when its hash is of a card that was not the one checked', async () => {
  let version = '1.0.0';
  const bend = (call) => call.headers['if-none-match'] && call.serveCard();
  const { app, agentId, check } = await bent(bend, { card: () => ({ version }) });
  const verdict = async () => verdictIn(await app.call('qa.report', { agentId, format: 'html' }));
  await check();
  expect(await verdict()).not.toMatch('The card has changed');

  version = '2.0.0';
  await app.call('agents.refresh', { agentId });
  expect(await verdict()).toMatch('The card has changed');
  expect(await textReport(app)).toContain('checks: run on an earlier version of the card');
});
