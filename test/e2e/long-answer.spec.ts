import { answerIn, startAgent } from '../support/agents';
import { expect, test } from './steps';

test('a very long answer reopens whole at its end, and is Markdown wherever it is read', async ({
  page,
  user,
}) => {
  const count = 12_000;
  // Over a megabyte, which the web host sends in slices, some of them cut inside a character.
  const ending = '订单已经完成了'.repeat(9);
  const text = Array.from(
    { length: count },
    (_, index) => `Paragraph **${index}** of the answer. ${ending}\n\n`,
  );
  const agent = await startAgent((_, reply) => reply.stream(answerIn(text.join(''))));
  await user.chatWith(agent.url);
  await user.say('Go');
  await expect(user.lastTurn).toContainText('completed');
  await page.reload();

  await expect(user.log.locator('strong', { hasText: `${count - 1}` })).toBeInViewport();
  await expect.poll(async () => (await user.log.textContent()).match(/Paragraph/g).length).toBe(count);
  expect(await user.log.textContent()).not.toContain('\uFFFD');
  await user.log.hover();
  await page.mouse.wheel(0, -100);
  await user.log.locator('.markdown', { hasText: '**5000**' }).scrollIntoViewIfNeeded();
  await expect(user.log.locator('strong', { hasText: /^5000$/ })).toBeAttached();
});
