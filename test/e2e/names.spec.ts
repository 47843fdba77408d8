import { answerIn, cardFor, events, startAgent } from '../support/agents';
import { expect, test } from './steps';

/** Automation finds these by substring, so none may ever match a second control. */
const names = [
  ['textbox', 'Agent URL'],
  ['textbox', 'Message'],
  ['button', 'Discover'],
  ['button', 'Add agent'],
  ['button', 'Send'],
  ['tab', 'Chat'],
  ['log', 'Conversation'],
];

test('each name that scripts rely on matches one control at most, whatever the agent says', async ({
  page,
  user,
}) => {
  async function expectNoTwins(step) {
    for (const [role, name] of names) {
      const labels = await page
        .getByRole(role, { name })
        .evaluateAll((found) => found.map((each) => each.ariaLabel ?? each.textContent));
      expect.soft(labels.slice(1), `${role} "${name}" ${step}: ${labels}`).toEqual([]);
    }
  }

  const words = 'Discover, add agent and send a chat message';
  const skills = [{ id: 'mail', name: words, description: words, tags: ['send'], examples: [words] }];
  const replies = [
    (reply) => reply.stream(answerIn(words)),
    (reply) => reply.stream([events.task('input-required', { message: words })]),
    (reply) => reply.error(-32603, words),
    (reply) => reply.stream([events.task('working')]),
  ];
  const agent = await startAgent((_, reply) => replies.shift()?.(reply), {
    card: (origin) => cardFor(`${origin}/rpc`, { name: words, skills }),
  });
  await expect(user.button('Try the demo agent')).toBeVisible();
  await expectNoTwins('at the start');
  await user.discover(agent.url);
  await expect(page.getByRole('heading', { name: words })).toBeVisible();
  await expectNoTwins('in the preview');
  await user.button('Add agent').click();
  await expect(page.getByRole('tab', { name: 'Card', selected: true })).toBeVisible();
  await expectNoTwins('on the card');
  await user.tab('Chat');

  for (const [index, ending] of ['completed', 'input', words, /unknown|working/].entries()) {
    await user.field('Message').fill(`Turn ${index}`);
    await page.keyboard.press('Enter');
    await expect(user.lastTurn).toContainText(`Turn ${index}`);
    await expect(user.lastTurn).toContainText(ending);
    await expectNoTwins(`after turn ${index}`);
  }
  await agent.close();
  await user.field('Message').fill('Gone?');
  await page.keyboard.press('Enter');
  await expect(user.lastTurn).toContainText('refused');
  await expectNoTwins('after a refused connection');
});
