import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { closeServers } from '../support/agents';
import { test as base, expect } from './support/fixtures';
import { cli, startNode } from './support/host-process.js';

export { expect };

/** The text of the file that `start` saves. */
export async function downloaded(page: Page, start) {
  const [download] = await Promise.all([page.waitForEvent('download'), start()]);
  return readFileSync(await download.path(), 'utf8');
}

/** What a user does in the window. Names match by substring, as they do for anyone who automates it. */
function stepsOn(page: Page) {
  const button = (name) => page.getByRole('button', { name });
  const field = (name) => page.getByRole('textbox', { name });
  const tab = (name) => page.getByRole('tab', { name }).click();
  const log = page.getByRole('log', { name: 'Conversation' });

  /** What closes or opens moves the focus in a timer, which must not fire in the middle of the next step. */
  const focusSettled = () => page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));

  async function discover(url) {
    await field('Agent URL').fill(url);
    await button('Discover').click();
  }

  async function add(url) {
    await discover(url);
    await button('Add agent').click();
    await expect(page.getByRole('tab', { name: 'Card', selected: true })).toBeVisible();
  }

  async function search(text) {
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByRole('dialog').getByRole('combobox').fill(text);
  }

  return {
    button,
    field,
    tab,
    log,
    lastTurn: log.getByRole('article').last(),
    agents: page.getByRole('listbox', { name: 'Agents' }).getByRole('option'),
    dialog: page.getByRole('dialog'),
    discover,
    add,
    async chatWith(url) {
      await add(url);
      await tab('Chat');
    },
    async say(text) {
      await field('Message').fill(text);
      await button('Send').click();
    },
    async pick(menu, item) {
      await button(menu).first().click();
      await page.getByRole('menu').getByText(item).first().click();
      await focusSettled();
    },
    async escape() {
      await page.keyboard.press('Escape');
      await focusSettled();
    },
    search,
    /** Runs a command from the palette, by the keyboard alone. */
    async run(title) {
      await search(title);
      await expect(page.getByRole('dialog').getByRole('option', { selected: true })).toContainText(title);
      await page.keyboard.press('Enter');
      await focusSettled();
    },
    /** Fills in the open connection dialog, which scans the namespace `sales`. */
    async scanNacos(nacos) {
      await field('Addresses').fill(nacos.origin);
      await field('User name').fill(nacos.username);
      await page.getByLabel('Password').fill(nacos.password);
      await button('Test connection').click();
      await page.getByRole('combobox', { name: 'Namespace' }).selectOption('sales');
      await button('Save and scan').click();
    },
  };
}

export const test = base.extend<{
  user: ReturnType<typeof stepsOn>;
  demo: { url: string; stop(): Promise<unknown> };
}>({
  user: async ({ loupe }, use) => {
    await use(stepsOn(loupe.page));
    await closeServers();
  },
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  demo: async ({}, use) => {
    const mock = startNode([cli, 'mock']);
    await use({ url: await mock.firstLine(), stop: mock.stop });
    await mock.stop();
  },
});
