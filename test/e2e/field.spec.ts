import { cardFor, closedPort, sendJson, startAgent } from '../support/agents';
import * as field from '../support/field-agents';
import { expect, test } from './steps';

/** A remedy is saved in the background, and is no longer offered once it holds. */
async function apply(remedy) {
  await remedy.click();
  await expect(remedy).toBeHidden();
}

const sent = (agent) => agent.calls().filter(({ json }) => json.method.startsWith('Send'));

async function trust(page, button, ca) {
  const choosing = page.waitForEvent('filechooser');
  await button.click();
  await (await choosing).setFiles({
    name: 'ca.pem',
    mimeType: 'application/x-pem-file',
    buffer: Buffer.from(ca),
  });
}

// The hosts differ in nothing that these agents touch, so one of them is enough.
test.describe('an agent that', { tag: '@web' }, () => {
  for (const [name, row] of Object.entries(field.answering)) {
    test(`${name} gives its answer`, async ({ page, user }) => {
      await user.discover((await row.start()).url);
      if (row.onCard) await expect(page.getByRole('main')).toContainText(row.onCard);
      if (row.attempts) {
        const attempts = page.getByRole('list', { name: 'Addresses tried' }).getByRole('listitem');
        await expect(attempts).toContainText(row.attempts.map(String));
      }
      await user.button('Add agent').click();
      await user.tab('Chat');
      await user.say('hi');
      await expect(user.lastTurn).toContainText('completed');
      for (const text of row.texts ?? [field.answer])
        await expect(user.lastTurn.getByText(text, { exact: true })).toHaveCount(1);
      if (row.onReply) await expect(user.lastTurn).toContainText(row.onReply);
    });
  }

  for (const [name, { start, says, remedy }] of Object.entries(field.misdirected)) {
    test(`${name} is put right from the failed message`, async ({ user }) => {
      await user.chatWith((await start()).url);
      await user.say('hi');
      await expect(user.lastTurn.getByRole('alert')).toContainText(says);
      await apply(user.lastTurn.getByRole('button', { name: remedy }));
      await user.say('again');
      await expect(user.lastTurn).toContainText(field.answer);
    });
  }

  for (const name of ['answers -32700 with a null id', 'answers a stream call with plain text']) {
    test(`${name} has that shown`, async ({ user }) => {
      await user.chatWith((await field.refusing[name].start()).url);
      await user.say('hi');
      await expect(user.lastTurn.getByRole('alert')).toContainText(field.refusing[name].says);
    });
  }

  test('guards its card needs credentials', async ({ page, user }) => {
    await user.discover((await field.guardedCard()).url);
    await expect(page.getByRole('main')).toContainText('needs credentials (HTTP 401)');
    await expect(user.button('Enter credentials')).toBeVisible();
  });

  test('has a private CA is trusted in one step, and its plain address is replaced', async ({
    page,
    user,
  }) => {
    const agent = await field.behindTlsProxy();
    await user.discover(agent.url);
    await expect(page.getByRole('alert')).toContainText('unknown authority: CN=Test Root CA');
    await trust(page, user.button('Trust a CA file'), agent.ca);
    await user.button('Add agent').click();
    await expect(page.getByRole('main')).toContainText('which is not encrypted');
    await apply(user.button(`Use ${agent.url}`));
    await user.tab('Chat');
    await user.say('hi');
    await expect(user.lastTurn).toContainText(field.answer);
    expect(agent.plain.requests).toEqual([]);
  });

  test('is silent shows the time and Stop, and gets the message once', async ({ user }) => {
    const agent = await field.silent();
    await user.chatWith(agent.url);
    await user.say('hi');
    await expect(user.lastTurn).toContainText(/waiting.*[1-9](\.\d)? s/);
    await expect(user.button('Stop')).toBeVisible();
    agent.speak();
    await expect(user.lastTurn).toContainText(field.answer);
    expect(sent(agent)).toHaveLength(1);
  });

  test('asks for input has its task continued, and then only its context', async ({ user }) => {
    const agent = await field.inquisitive();
    await user.chatWith(agent.url);
    for (const reply of ['Which city?', field.answer, 'Which city?']) {
      await user.say('Oslo');
      await expect(user.lastTurn).toContainText(reply);
      await expect(user.lastTurn).toHaveAttribute('aria-busy', 'false');
    }
    expect(
      sent(agent).map(({ json }) => [json.params.message.taskId, json.params.message.contextId]),
    ).toEqual([
      [undefined, undefined],
      ['task-1', 'context-1'],
      [undefined, 'context-1'],
    ]);
  });
});

test.describe('the doctor is one click from', () => {
  const stepOf = ({ dialog }, title) =>
    dialog.getByRole('listitem').filter({ hasText: new RegExp(`^${title}`) });

  test('a failed message, and its button fixes the cause', async ({ user }) => {
    await user.chatWith(
      (await field.misdirected['sits behind a gateway that routes another path'].start()).url,
    );
    await user.say('hi');
    await user.button('Diagnose').click();
    await stepOf(user, 'Path').getByRole('button', { name: 'Use /pub/' }).click();
    await expect(stepOf(user, 'Auth').getByRole('img', { name: 'passed' })).toBeVisible();
    await user.button('Done').click();
    await user.say('again');
    await expect(user.lastTurn).toContainText(field.answer);
  });

  test("a refusal, and its form is right for a scheme in the other version's encoding", async ({
    page,
    user,
  }) => {
    await user.discover((await field.otherEncoding()).url);
    await expect(page.getByRole('main')).toContainText('/securitySchemes/key');
    await user.button('Add agent').click();
    await user.tab('Chat');
    await user.say('hi');
    await user.button('Diagnose').click();
    await stepOf(user, 'Auth').getByRole('button', { name: 'Credentials' }).click();
    const form = user.dialog.getByRole('region', { name: 'key', exact: true });
    await expect(form).toContainText('X-Key');
    await form.locator('input').fill(field.token);
    await page.keyboard.press('Enter');
    await expect(form.getByText('saved', { exact: true })).toBeVisible();
    await user.button('Check again').click();
    await expect(stepOf(user, 'Auth').getByRole('img', { name: 'passed' })).toBeVisible();
  });

  test('a failed refresh', async ({ user }) => {
    const agent = await startAgent(field.behave);
    await user.chatWith(agent.url);
    await agent.close();
    await user.button('Refresh card').click();
    await user.button('Diagnose').click();
    await expect(stepOf(user, 'TCP')).toContainText('refused the connection');
  });

  test('a failed discovery, and on to a wrong path once the card is there', async ({ user }) => {
    let isUp = false;
    const agent = await startAgent(
      (request, reply) => {
        if (isUp && request.path.endsWith('/agent-card.json'))
          return sendJson(reply.response, cardFor(`${agent.url}/inner`));
        return request.path === '/a2a' ? field.behave(request, reply) : reply.response.writeHead(404).end();
      },
      { card: null },
    );
    await user.discover(agent.url);
    await expect(user.button('Diagnose')).toBeVisible();
    isUp = true;
    await user.button('Diagnose').click();
    await stepOf(user, 'Path').getByRole('button', { name: 'Use /a2a' }).click();
    await user.button('Continue').click();
    await user.button('Add agent').click();
    await user.tab('Chat');
    await user.say('hi');
    await expect(user.lastTurn).toContainText(field.answer);
  });

  test('a failed discovery, through the scheme and then the CA', async ({ page, user }) => {
    await user.discover(await closedPort());
    await user.button('Diagnose').click();
    await expect(stepOf(user, 'TCP')).toContainText('refused the connection');
    await user.escape();

    const { url, ca } = await field.privateAuthority();
    await user.discover(url.replace('https', 'http'));
    await expect(page.getByRole('alert')).toContainText('closed the connection');
    await user.button('Diagnose').click();
    await stepOf(user, 'TLS')
      .getByRole('button', { name: `Discover ${url}` })
      .click();
    await expect(page.getByRole('alert')).toContainText('unknown authority');
    await user.button('Diagnose').click();
    await trust(page, stepOf(user, 'TLS').getByRole('button', { name: 'Trust a CA file' }), ca);
    await user.button('Continue').click();
    await expect(user.button('Add agent')).toBeVisible();
  });
});
