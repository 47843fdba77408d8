// The window on a long stream, from pressing Send until the last word shows, beside a bare page.
import { chromium } from '@playwright/test';
import { chromiumOptions } from '../e2e/support/chromium.js';
import { startServe } from '../e2e/support/host-process.js';
import { compare, inTempFolder, printRow } from './measure.js';
import { lastWord } from './stream/answers.js';
import { forEachFlood } from './stream/floods.js';

const patienceMs = 300_000;

export default async function benchmark({ runs, size }) {
  const browser = await chromium.launch(chromiumOptions());
  try {
    await forEachFlood({ size }, async ({ title, url }) => {
      await compare(`window: ${title}`, runs, [
        { name: 'bare page', run: () => onPage(browser, `${url}/bare-page`, timeAnswer) },
        { name: 'window', target: 3, run: () => inChat(browser, url, timeAnswer) },
      ]);
      // A run of its own, since typing and scrolling take time too.
      printRow('used meanwhile', await inChat(browser, url, useDuringAnswer));
    });
  } finally {
    await browser.close();
  }
}

async function onPage(browser, url, work) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  try {
    await page.goto(url);
    return await work(page);
  } finally {
    await page.close();
  }
}

const messageBox = (page) => page.getByRole('textbox', { name: 'Message', exact: true });
const conversation = (page) => page.getByRole('log', { name: 'Conversation', exact: true });
const button = (page, name) => page.getByRole('button', { name, exact: true });

/** Adds the agent to an empty workspace and types a message, as a user would. */
function inChat(browser, agentUrl, work) {
  return inTempFolder(async (home) => {
    const host = await startServe({ A2A_LOUPE_HOME: home });
    const chat = async (page) => {
      await page.getByRole('textbox', { name: 'Agent URL', exact: true }).fill(agentUrl);
      await button(page, 'Discover').click();
      await button(page, 'Add agent').click();
      await page.getByRole('tab', { name: 'Chat' }).click();
      await messageBox(page).fill('Go');
      return work(page);
    };
    return onPage(browser, host.url, chat).finally(() => host.stop());
  });
}

async function pressSend(page) {
  await page.evaluate(watchAnswer, lastWord);
  await button(page, 'Send').click({ timeout: patienceMs });
}

async function timeAnswer(page) {
  await pressSend(page);
  const result = await page.waitForFunction(() => window.answer, null, { polling: 100, timeout: patienceMs });
  return result.jsonValue();
}

async function useDuringAnswer(page) {
  // Found beforehand, because finding by role is slow in a large page.
  const box = await messageBox(page).boundingBox();
  const log = await conversation(page).boundingBox();
  await pressSend(page);
  await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
  await page.mouse.move(log.x + log.width / 2, log.y + log.height / 2);

  const deadline = performance.now() + patienceMs;
  const keyTimes = [];
  let scrolledUp = false;
  for (let state = {}; !state.done; ) {
    if (performance.now() > deadline) throw new Error('The last word never showed.');
    const start = performance.now();
    await page.keyboard.press('x');
    await page.evaluate(() => new Promise(requestAnimationFrame));
    keyTimes.push(performance.now() - start);
    await page.mouse.wheel(0, -400);
    state = await page.evaluate(() => ({ done: Boolean(window.answer), scrolledUp: window.scrolledUp }));
    scrolledUp ||= state.scrolledUp && !state.done;
  }

  const typed = await page.evaluate(() => document.activeElement.value ?? document.activeElement.textContent);
  const typing = typed === 'x'.repeat(keyTimes.length) ? 'all shown' : 'SOME LOST';
  const slowest = Math.round(Math.max(...keyTimes));
  const scrolling = scrolledUp ? 'scrolled back' : 'DID NOT SCROLL BACK before the end';
  return `${keyTimes.length} keys, ${typing}, slowest ${slowest} ms; ${scrolling}`;
}

/** Runs in the page. From the next click, it looks for the word once a frame, then sets `window.answer`. */
function watchAnswer(word) {
  let longestTaskMs = 0;
  const note = (entries) => {
    longestTaskMs = Math.max(longestTaskMs, ...entries.map((entry) => entry.duration));
  };
  const tasks = new PerformanceObserver((list) => note(list.getEntries()));

  // Reading the whole text each frame would cost more than showing it, so this reads only the end.
  function isShown() {
    const log = document.querySelector('[role=log]');
    if (!log) return false;
    const walker = document.createTreeWalker(log, NodeFilter.SHOW_TEXT);
    while (walker.lastChild());
    for (let node = walker.currentNode, left = 60; node && left > 0; node = walker.previousNode(), left--) {
      if (node.length && node.substringData(Math.max(node.length - 100, 0), 100).includes(word)) return true;
    }
    return false;
  }

  async function follow({ timeStamp }) {
    tasks.observe({ type: 'longtask' });
    while (!isShown()) await new Promise(requestAnimationFrame);
    // The frame that holds the word has yet to be laid out and painted.
    await new Promise((resolve) => setTimeout(resolve));
    note(tasks.takeRecords());
    window.answer = { ms: performance.now() - timeStamp, longestTaskMs };
  }
  addEventListener('click', follow, { capture: true, once: true });

  const tops = new Map();
  function noteScroll({ target }) {
    if (target.scrollTop < tops.get(target)) window.scrolledUp = true;
    tops.set(target, target.scrollTop);
  }
  // Only once the wheel turns: reading a scroll position forces layout, which would slow the timed runs.
  addEventListener('wheel', () => addEventListener('scroll', noteScroll, true), {
    once: true,
    passive: true,
  });
}
