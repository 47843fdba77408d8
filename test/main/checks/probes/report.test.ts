import { expect, test } from 'vitest';
import { bent } from './setup';

const verdictIn = (html) => /<div class="verdict.*/.exec(html)[0];

test('a warning reads as one in the report, whose verdict says what was not tried', async () => {
  const { app, agentId, check } = await bent((call) => call.params?.fieldFromTheFuture && call.error(-32602));
  const report = () => app.call('qa.report', { agentId, format: 'html' });
  expect(verdictIn(await report())).toMatch(/Passed.*live checks have not been run/);

  await check();
  const html = await report();
  expect(verdictIn(html)).toMatch(/Passed<\/strong><p>1 warning<\/p>.*no probe sent a message/);
  expect(html).toMatch(/<th scope="row">unknown-field<.*<td class="warning">warning</);
});
