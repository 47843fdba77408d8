// The window on a long stream, from pressing Send until the last word shows, beside a bare page.
import { compare, printRow, summarise } from './measure.js';
import { kindNames, lastWord } from './stream/answers.js';
import { bindings, withFloods } from './stream/floods.js';
import peakMemory from './support/peak-memory.cjs';
import { button, inWindow, patienceMs, timeInPage, withBrowser, withPage } from './support/window.js';

const taskTarget = 100;

export default function benchmark({ runs, size = 100_000 }) {
  return withBrowser(async (browser) => {
    for (const kind of kindNames) {
      await withFloods(kind, [size, size * 10], async (usual, large) => {
        // The binding and the kind of text load different processes, so not every pair is timed.
        const paths = Object.entries(bindings).slice(0, kind === 'prose' ? undefined : 1);
        await compare(`The window: ${usual.title}`, Math.min(runs, 3), [
          { name: 'bare page', run: () => onBarePage(browser, usual.url) },
          ...paths.map(([binding, path]) => ({
            name: `window, ${binding}`,
            target: 2,
            taskTarget,
            run: () => inChat(browser, usual.url + path, timeAnswer),
          })),
        ]);
        // A run of its own, since typing and scrolling take time too.
        printRow('used meanwhile', await inChat(browser, usual.url, useDuringAnswer));
        await tenTimes(browser, usual, large);
      });
    }
  });
}

async function tenTimes(browser, usual, large) {
  const measure = ({ url }) =>
    inChat(browser, url, async (page, host) => {
      const streamed = { ...(await timeAnswer(page)), peakMb: await peakOfBoth(browser, host) };
      await page.getByRole('tab', { name: 'Card' }).click();
      await page.reload();
      const reopen = () => page.getByRole('tab', { name: 'Chat' }).click();
      return { streamed, reopened: await timeInPage(page, 'mousedown', reopen, endsWith, lastWord) };
    });
  const [small, big] = [await measure(usual), await measure(large)];
  summarise('The window at ten times the size', [
    { name: usual.title, samples: [small.streamed] },
    { name: large.title, target: 12, memoryTarget: 2, samples: [big.streamed] },
  ]);
  summarise('Opening that answer again', [
    { name: usual.title, samples: [small.reopened] },
    { name: large.title, samples: [big.reopened] },
  ]);
}

/** The host's peak and the page's, added. The page's process is the largest of the browser's renderers. */
async function peakOfBoth(browser, host) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const pages = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => peakMemory(id));
  return peakMemory(host.child.pid) + Math.max(...pages) || undefined;
}

function onBarePage(browser, agentUrl) {
  return withPage(browser, async (page) => {
    await page.goto(`${agentUrl}/bare-page`);
    return timeAnswer(page);
  });
}

const messageBox = (page) => page.getByRole('textbox', { name: 'Message', exact: true });
const conversation = (page) => page.getByRole('log', { name: 'Conversation', exact: true });

/** The chat with this agent in an empty workspace, with a message typed. */
function inChat(browser, url, work) {
  const addAgent = async (call) => {
    const { candidate } = await call('discovery.fromUrl', { url });
    await call('agents.add', { token: candidate.token });
  };
  return inWindow(browser, addAgent, async (page, host) => {
    await page.getByRole('listbox', { name: 'Agents' }).getByRole('option').click();
    await page.getByRole('tab', { name: 'Chat' }).click();
    await messageBox(page).fill('Go');
    return work(page, host);
  });
}

function timeAnswer(page) {
  return timeInPage(page, 'click', () => button(page, 'Send').click(), endsWith, lastWord);
}

async function useDuringAnswer(page) {
  // Found beforehand, because finding by role is slow in a large page.
  const box = await messageBox(page).boundingBox();
  const log = await conversation(page).boundingBox();
  await page.evaluate(watchScrolling);
  const keyTimes = [];
  let scrolledUp = false;

  async function sendAndUse() {
    await button(page, 'Send').click();
    await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
    await page.mouse.move(log.x + log.width / 2, log.y + log.height / 2);
    const deadline = performance.now() + patienceMs;
    for (let state = {}; !state.done && performance.now() < deadline; ) {
      const start = performance.now();
      await page.keyboard.press('x');
      await page.evaluate(() => new Promise(requestAnimationFrame));
      keyTimes.push(performance.now() - start);
      await page.mouse.wheel(0, -400);
      state = await page.evaluate(() => ({ done: Boolean(window.timed), scrolledUp: window.scrolledUp }));
      scrolledUp ||= state.scrolledUp && !state.done;
    }
  }
  await timeInPage(page, 'click', sendAndUse, endsWith, lastWord);

  const typed = await page.evaluate(() => document.activeElement.value ?? document.activeElement.textContent);
  const typing = typed === 'x'.repeat(keyTimes.length) ? 'all shown' : 'SOME LOST';
  const slowest = Math.round(Math.max(...keyTimes));
  const scrolling = scrolledUp ? 'scrolled back' : 'DID NOT SCROLL BACK before the end';
  return `${keyTimes.length} keys, ${typing}, slowest ${slowest} ms; ${scrolling}`;
}

/** Runs in the page. Reading the whole log each frame would cost more than showing it, so this reads its end. */
function endsWith(word) {
  const log = document.querySelector('[role=log]');
  if (!log) return false;
  const walker = document.createTreeWalker(log, NodeFilter.SHOW_TEXT);
  while (walker.lastChild());
  for (let node = walker.currentNode, left = 60; node && left > 0; node = walker.previousNode(), left--) {
    if (node.length && node.substringData(Math.max(node.length - 100, 0), 100).includes(word)) return true;
  }
  return false;
}

/** Runs in the page. */
function watchScrolling() {
  const tops = new Map();
  function noteScroll({ target }) {
    if (target.scrollTop < tops.get(target)) window.scrolledUp = true;
    tops.set(target, target.scrollTop);
  }
  addEventListener('scroll', noteScroll, true);
}
