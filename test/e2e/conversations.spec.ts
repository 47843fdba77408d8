import { events, startAgent } from '../support/agents';
import { expect, test } from './steps';

const echoes = ({ json }, reply) =>
  reply.stream([events.message(`Re: ${json.params.message.parts[0].text}`)]);

/** Half a second of silence, as 8-bit PCM at 8 kHz. */
function silence() {
  const samples = Buffer.alloc(4000, 128);
  const header = Buffer.from(
    '52494646c40f000057415645666d74201000000001000100401f0000401f00000100080064617461a00f0000',
    'hex',
  );
  return Buffer.concat([header, samples]).toString('base64');
}

test('audio plays inline', async ({ user }) => {
  const parts = [{ raw: silence(), mediaType: 'audio/wav', filename: 'greeting.wav' }];
  const agent = await startAgent((_, reply) =>
    reply.stream([{ message: { ...events.message('').message, parts } }]),
  );
  await user.chatWith(agent.url);
  await user.say('Speak');
  await expect(user.log.locator('audio')).toHaveJSProperty('duration', 0.5);
  await expect(user.log.locator('audio')).toHaveAccessibleName('greeting.wav');
});

test('a file given by URL goes as that URL, and is not fetched', async ({ user }) => {
  const agent = await startAgent(echoes);
  await user.chatWith(agent.url);
  await user.button('Attach by URL').click();
  const attach = async (url) => {
    await user.field('File URL').fill(url);
    await user.dialog.getByRole('button', { name: 'Attach' }).click();
  };
  await attach(`localhost:${agent.port}/menu.pdf`);
  await expect(user.dialog.getByRole('alert')).toContainText('not a whole URL');
  await attach(` ${agent.url}/menu.pdf `);
  await user.say('Read it');
  await expect(user.lastTurn).toContainText(/menu\.pdf.*Re: Read it/);
  expect(agent.calls()[0].json.params.message.parts[1]).toEqual({ url: `${agent.url}/menu.pdf` });
  expect(agent.requests.map(({ path }) => path)).not.toContain('/menu.pdf');
});

test('dropped and pasted files reach the agent with their bytes, names and types', async ({ page, user }) => {
  const agent = await startAgent(echoes);
  await user.chatWith(agent.url);
  await user.field('Message').evaluate((field) => {
    const holding = (...files) => {
      const transfer = new DataTransfer();
      for (const file of files) transfer.items.add(file);
      return transfer;
    };
    const init = { bubbles: true, cancelable: true };
    const dataTransfer = holding(new File(['a,b'], 'one.csv', { type: 'text/csv' }), new File([], 'empty'));
    const clipboardData = holding(new File([new Uint8Array([255, 0])], 'shot.png', { type: 'image/png' }));
    field.dispatchEvent(new DragEvent('drop', { ...init, dataTransfer }));
    field.dispatchEvent(new ClipboardEvent('paste', { ...init, clipboardData }));
  });
  await expect(page.getByRole('list', { name: 'Attachments' }).getByRole('listitem')).toHaveCount(3);
  await user.say('Three');
  await expect(user.lastTurn).toContainText('Re: Three');
  await expect(user.lastTurn).toContainText('No preview: it cannot be read as image/png');
  expect(agent.calls()[0].json.params.message.parts).toEqual(
    expect.arrayContaining([
      { raw: 'YSxi', filename: 'one.csv', mediaType: 'text/csv' },
      { raw: '', filename: 'empty', mediaType: 'application/octet-stream' },
      { raw: '/wA=', filename: 'shot.png', mediaType: 'image/png' },
    ]),
  );
});

test('a conversation is renamed and deleted, and the other one stays', async ({ page, user }) => {
  const history = page.getByRole('combobox', { name: 'History' });
  await user.chatWith((await startAgent(echoes)).url);
  await user.say('Apples');
  await expect(user.lastTurn).toContainText('Re: Apples');
  await user.button('New conversation').click();
  await user.say('Pears');
  await expect(user.lastTurn).toContainText('Re: Pears');

  await user.pick('More actions', 'Rename conversation');
  await user.field('Title').fill('Fruit order');
  await page.keyboard.press('Enter');
  await expect(history).toContainText('Fruit order');
  await user.pick('More actions', 'Delete conversation');
  await user.dialog.getByRole('button', { name: 'Delete' }).click();
  await expect(user.button('Try a test message')).toBeVisible();

  await user.say('Plums');
  await expect(user.log.getByRole('article')).toHaveText([/Re: Plums/]);
  await history.click();
  await expect(page.getByRole('listbox', { name: 'History' }).getByRole('option')).toHaveText([
    /Plums/,
    /Apples/,
  ]);
});

test('a long conversation opens at its end, and pages back without losing the place', async ({
  page,
  user,
}) => {
  await user.chatWith((await startAgent(echoes)).url);
  await user.button('Side panel').click();
  for (let count = 1; count <= 36; count++) {
    await user.field('Message').fill(`No. ${count}.`);
    await page.keyboard.press('Enter');
    await expect(user.lastTurn).toContainText(`Re: No. ${count}.`);
  }
  await page.reload();
  const turns = user.log.getByRole('article');
  await expect(turns).toHaveCount(30);
  await expect(user.lastTurn).toBeInViewport();
  await user.log.hover();
  await page.mouse.wheel(0, -100_000);
  await expect(user.button('Show 6 earlier turns')).toBeInViewport();
  await user.button('Show 6 earlier turns').click();
  await expect(turns).toHaveCount(36);
  await expect(turns.first()).toContainText('Re: No. 1.');
  await expect(turns.nth(6)).toBeInViewport();
});

test('what was typed outlasts a reload, and a token among the options is not stored', async ({
  page,
  user,
}) => {
  await user.chatWith((await startAgent(echoes)).url);
  await user.field('Message').fill('Half a thought');
  await user.button('Options').click();
  await page.getByText('Push notifications').click();
  await page.getByLabel('Token').fill('hook-secret-1');
  await page.addInitScript(() => {
    if (location.href !== 'about:blank')
      window.storedAtStart = JSON.stringify([sessionStorage, localStorage]);
  });
  await page.reload();
  await expect(user.field('Message')).toHaveValue('Half a thought');
  const stored = await page.evaluate(() => window.storedAtStart);
  expect(stored).toContain('Half a thought');
  expect(stored).not.toContain('hook-secret-1');
});
