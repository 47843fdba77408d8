import { readFile } from 'node:fs/promises';
import { limits } from '../../shared/limits';
import { answerIn, cardFor, events, startAgent, startServer } from '../support/agents';
import { expect, test } from './steps';

test('images show inline, files save as they were sent, and data shows as JSON', async ({ page, user }) => {
  await user.button('Try the demo agent').click();
  await user.tab('Chat');
  await user.say('Report');
  await expect(user.log.getByRole('img', { name: 'chart.png' })).not.toHaveJSProperty('naturalWidth', 0);
  await expect(user.lastTurn).toContainText('"bestDay": "Friday"');

  const buffer = Buffer.from([0, 1, 254, 255]);
  const choosing = page.waitForEvent('filechooser');
  await user.button('Attach files').click();
  await (await choosing).setFiles({ name: '数据.bin', mimeType: 'application/octet-stream', buffer });
  await expect(page.getByRole('list', { name: 'Attachments' })).toContainText('数据.bin');
  await user.say('Here');
  await expect(user.lastTurn).toContainText(/You said: Here.*completed/);
  const saving = page.waitForEvent('download');
  await user.lastTurn.getByRole('button', { name: 'Save' }).nth(1).click();
  const download = await saving;
  expect(await readFile(await download.path())).toEqual(buffer);
});

test('files attach by drop and by paste, and one past the limit is refused by name', async ({
  page,
  user,
}) => {
  await user.chatWith((await startAgent(() => {})).url);
  await user.field('Message').evaluate((field) => {
    const holding = (name, size) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(size)], name));
      return transfer;
    };
    const init = { bubbles: true, cancelable: true };
    field.dispatchEvent(new DragEvent('drop', { ...init, dataTransfer: holding('dropped.txt', 3) }));
    field.dispatchEvent(new ClipboardEvent('paste', { ...init, clipboardData: holding('pasted.png', 3) }));
  });
  const attachments = page.getByRole('list', { name: 'Attachments' }).getByRole('listitem');
  await expect(attachments).toHaveCount(2);

  await user.field('Message').evaluate((field, size) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(size)], 'huge.iso'));
    field.dispatchEvent(new DragEvent('drop', { bubbles: true, cancelable: true, dataTransfer }));
  }, limits.attachmentBytes + 1);
  await expect(page.getByRole('alert')).toContainText('huge.iso is larger than the limit of 64 MiB');
  await expect(attachments).toHaveCount(2);
});

test('Stop cancels a task, whose progress shows apart from the answer', async ({ page, user, demo }) => {
  await user.chatWith(demo.url);
  await user.say('Work for 60 seconds');
  await expect(user.lastTurn.locator('summary')).toContainText('of 60 s done');
  await expect(page.getByRole('contentinfo')).toContainText('1 task running');
  await user.button('Stop').click();
  await expect(user.lastTurn).toContainText('canceled');
  await expect(page.getByRole('contentinfo')).not.toContainText('running');
});

test('options and data go out as given, and a fault in them keeps the draft', async ({ page, user }) => {
  const agent = await startAgent((_, reply) => reply.result(events.message('Noted')));
  await user.chatWith(agent.url);
  await page.getByRole('checkbox', { name: 'Stream' }).uncheck();
  await user.button('Options').click();
  await user.field('History length').fill('3');
  await user.field('Request metadata').fill('{"trace": 1}');
  await user.escape();
  await user.button('Attach JSON data').click();
  await user.field('Data part').fill('{oops');
  await user.say('Order');
  await expect(page.getByRole('alert')).toContainText('The data part is not valid JSON');
  await expect(user.field('Message')).toHaveValue('Order');

  await user.field('Data part').fill('{"id": 42}');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(user.lastTurn).toContainText('Noted');
  expect(agent.calls().map(({ json }) => json)).toMatchObject([
    {
      method: 'SendMessage',
      params: {
        message: { parts: [{ text: 'Order' }, { data: { id: 42 } }] },
        configuration: { historyLength: 3 },
        metadata: { trace: 1 },
      },
    },
  ]);
});

test('a closing remark shows after the answer, and a closing copy of the answer does not', async ({
  user,
}) => {
  const agent = await startAgent(({ json }, reply) =>
    reply.stream([
      events.task('working'),
      events.chunk('Forty', { lastChunk: true }),
      events.status('completed', json.params.message.parts[0].text.slice(4)),
    ]),
  );
  await user.chatWith(agent.url);
  await user.say('End Done');
  await expect(user.lastTurn).toContainText('End DoneFortyDonecompleted');
  // The agent has one task id, and a second use of it in one conversation is a finding.
  await user.button('New conversation').click();
  await user.say('End Forty');
  await expect(user.lastTurn).toContainText('End FortyFortycompleted');
});

test('Enter sends, but not while an input method is composing', async ({ user }) => {
  const agent = await startAgent((_, reply) => reply.stream(answerIn('好')));
  await user.chatWith(agent.url);
  await user.field('Message').fill('ni');
  await user.field('Message').dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await user.field('Message').fill('你好');
  await user.field('Message').press('Enter');
  await expect(user.lastTurn).toContainText('你好好');
  expect(agent.calls()).toHaveLength(1);
});

test('two agents stream at once, and each keeps its draft and its conversations', async ({ page, user }) => {
  const replies = {};
  for (const name of ['Alpha', 'Beta']) {
    const script = (_, reply) => {
      replies[name] = reply;
      reply.emit(events.task('working'), events.chunk(`${name} begins`));
    };
    await user.chatWith((await startAgent(script, { card: (url) => cardFor(url, { name }) })).url);
    await user.say('Go');
    await expect(user.log).toContainText(`${name} begins`);
    await user.field('Message').fill(`Draft for ${name}`);
  }
  await expect(page.getByRole('contentinfo')).toContainText('2 tasks running');
  replies.Alpha.stream([
    events.chunk(' and ends', { append: true, lastChunk: true }),
    events.status('completed'),
  ]);
  await user.agents.filter({ hasText: 'Alpha' }).click();
  await expect(user.log).toContainText('Alpha begins and ends');
  await expect(user.field('Message')).toHaveValue('Draft for Alpha');

  await user.button('New conversation').click();
  await expect(user.log).toBeEmpty();
  await page.getByRole('combobox', { name: 'History' }).click();
  await user.dialog.getByRole('option', { name: 'Go' }).click();
  await expect(user.log).toContainText('Alpha begins and ends');
});

test('a long answer is all in the log, and follows its end only while the user is there', async ({
  page,
  user,
}) => {
  const paragraphs = Array.from({ length: 3000 }, (_, index) => `Paragraph **${index}** of the answer.\n\n`);
  let stream;
  const agent = await startAgent((_, reply) => {
    stream = reply;
    reply.emit(
      events.task('working'),
      ...paragraphs.map((text, index) => events.chunk(text, { append: index > 0 })),
    );
  });
  await user.chatWith(agent.url);
  await user.say('Go');
  await expect(user.log.locator('strong', { hasText: '2999' })).toBeInViewport();
  await expect.poll(async () => (await user.log.textContent()).match(/Paragraph/g).length).toBe(3000);
  expect(await user.log.locator('strong').count()).toBeLessThan(1500);

  await user.log.hover();
  await page.mouse.wheel(0, -3000);
  await expect(user.log.locator('strong', { hasText: '2999' })).not.toBeInViewport();
  stream.stream([events.chunk('The end.', { append: true, lastChunk: true }), events.status('completed')]);
  await expect(user.log.getByText('The end.')).toBeAttached();
  await expect(user.log.getByText('The end.')).not.toBeInViewport();
  await user.button('Latest').click();
  await expect(user.log.getByText('The end.')).toBeInViewport();
});

test('markup from an agent stays text, and nothing remote loads unasked', async ({ page, user }) => {
  const remote = await startServer((_, response) => response.end('hello'));
  const markup = '<b id="injected">bold</b><script>document.title = "run"</script>';
  const text = `${markup}\n\n![pixel](${remote.url}/pixel.png) [link](javascript:void(0))`;
  const parts = [
    { text },
    { url: `${remote.url}/notes.txt`, filename: '../../notes.txt', mediaType: 'text/plain' },
  ];
  const agent = await startAgent(
    (_, reply) => reply.stream([{ message: { messageId: 'm', role: 'ROLE_AGENT', parts } }]),
    {
      card: (url) => cardFor(url, { name: markup, description: markup, iconUrl: `${remote.url}/icon.png` }),
    },
  );
  await user.chatWith(agent.url);
  await user.say('Go');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(markup);
  await expect(user.log).toContainText(markup);
  await expect(user.log.getByRole('link')).toHaveText(['Image: pixel']);
  await expect(page.locator('#injected')).toHaveCount(0);
  expect(remote.requests).toEqual([]);

  await user.button('Load').click();
  const saving = page.waitForEvent('download');
  await user.log.getByRole('button', { name: 'Save' }).click();
  expect((await saving).suggestedFilename()).toBe('notes.txt');
  expect(remote.requests.map(({ path }) => path)).toEqual(['/notes.txt']);
});
