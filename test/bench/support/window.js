import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { chromium } from '@playwright/test';
import WebSocket from 'ws';
import { chromiumOptions } from '../../e2e/support/chromium.js';
import { startServe } from '../../e2e/support/host-process.js';
import { expectCount, inTempFolder } from '../measure.js';

export const patienceMs = 120_000;
export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const tab = (page, name) => page.getByRole('tab', { name }).click();
export const openPage = (page, name) => button(page.getByRole('navigation'), name).click();
export const openFirstAgent = (page) =>
  page.getByRole('listbox', { name: 'Agents' }).getByRole('option').first().click();

/** Opens a menu, and gives its item to be clicked. */
export async function menuItem(page, menu, item) {
  await page.getByRole('button', { name: menu }).first().click();
  return page.getByRole('menu').getByText(item).first();
}

export async function chooseFile(page, control, path) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), control.click()]);
  await chooser.setFiles(path);
}

export async function withBrowser(work) {
  const browser = await chromium.launch(chromiumOptions());
  try {
    return await work(browser);
  } finally {
    await browser.close();
  }
}

export async function withPage(browser, work) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  page.setDefaultTimeout(patienceMs);
  try {
    return await work(page);
  } finally {
    await page.close();
  }
}

export async function withHost(home, work) {
  const host = await startServe({ A2A_LOUPE_HOME: home });
  try {
    return await work(host);
  } finally {
    await host.stop();
  }
}

/** The window on an empty workspace, once `prepare` has made its calls. `work` also gets what that gave. */
export function inWindow(browser, prepare, work) {
  return inTempFolder((home) =>
    withHost(home, async (host) => {
      const prepared = await withCalls(host, prepare);
      return withPage(browser, async (page) => {
        await page.goto(host.url);
        return work(page, host, prepared);
      });
    }),
  );
}

/** Makes the calls that a page would, to set a workspace up. */
export async function withCalls(host, work) {
  const { host: address, search } = new URL(host.url);
  const socket = new WebSocket(`ws://${address}/api${search}`);
  const waiting = [];
  const slices = [];
  socket.on('message', (data, isSlice) => {
    // A long result comes in binary slices, and a text message ends it.
    slices.push(data);
    if (isSlice) return;
    const { id, result } = JSON.parse(Buffer.concat(slices.splice(0)));
    waiting[id]?.(result);
  });
  async function call(name, input) {
    const result = await new Promise((resolve) => {
      socket.send(JSON.stringify({ id: waiting.push(resolve) - 1, name, input }));
    });
    if (!result.ok) throw new Error(`${name}: ${result.problem.message}`);
    return result.value;
  }
  await once(socket, 'open');
  return work(call).finally(() => socket.close());
}

/**
 * Times, inside the page, from the `event` that `act` causes until `isShown(argument)` holds and that frame
 * is painted. `isShown` runs in the page once a frame.
 */
export async function timeInPage(page, event, act, isShown, argument) {
  await page.evaluate(`(${watch})(${JSON.stringify(event)}, ${isShown}, ${JSON.stringify(argument)})`);
  await act();
  return (await page.waitForFunction(() => window.timed, null, { polling: 100 })).jsonValue();
}

function watch(event, isShown, argument) {
  window.timed = undefined;
  let longestTaskMs = 0;
  const note = (entries) => {
    longestTaskMs = Math.max(longestTaskMs, ...entries.map((entry) => entry.duration));
  };
  const tasks = new PerformanceObserver((list) => note(list.getEntries()));

  async function follow({ timeStamp }) {
    tasks.observe({ type: 'longtask' });
    do await new Promise(requestAnimationFrame);
    while (!isShown(argument));
    // This frame has yet to be laid out and painted.
    await new Promise((resolve) => setTimeout(resolve));
    const ms = performance.now() - timeStamp;
    await new Promise((resolve) => setTimeout(resolve));
    note(tasks.takeRecords());
    tasks.disconnect();
    window.timed = { ms, longestTaskMs };
  }
  addEventListener(event, follow, { capture: true, once: true });
}

/** Times a click until an element that matches the selector holds the text. */
export function timeClick(page, control, selector, text) {
  return timeInPage(page, 'click', () => control.click(), holds, [selector, text]);
}

/** Times a click until the page hands a file to the browser. `count` must find `wanted` things in its text. */
export async function timeDownload(page, control, count, wanted) {
  await page.evaluate(() => {
    const create = URL.createObjectURL;
    window.hasSaved = false;
    URL.createObjectURL = (blob) => {
      window.hasSaved = true;
      return create(blob);
    };
  });
  const [download, timed] = await Promise.all([
    page.waitForEvent('download'),
    timeInPage(
      page,
      'click',
      () => control.click(),
      () => window.hasSaved,
    ),
  ]);
  expectCount(download.suggestedFilename(), count(readFileSync(await download.path(), 'utf8')), wanted);
  return timed;
}

/** For `timeInPage`: some element that matches the selector holds the text. */
export function holds([selector, text]) {
  return [...document.querySelectorAll(selector)].some((element) => element.textContent.includes(text));
}
