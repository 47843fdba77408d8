// The whole `validate` process on many files, and very large cards by command and in the window.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../e2e/support/host-process.js';
import { atTenTimes, compare, counted, inTempFolder, passed, timeCount, timeNode } from './measure.js';
import { cardOf } from './support/cards.js';
import { addAgents } from './support/fill.js';
import {
  button,
  chooseFile,
  holds,
  inWindow,
  openFirstAgent,
  openPage,
  timeInPage,
  withBrowser,
} from './support/window.js';

const bare = join(import.meta.dirname, 'validate/bare.js');

const findings = ({ results }) => results.flatMap((result) => result.findings).length;

function files(folder, runs, count, title, mode, expected) {
  const cards = join(folder, mode.replace('/', '-'));
  mkdirSync(cards);
  for (let index = 0; index < count; index++)
    writeFileSync(join(cards, `${index}.json`), cardOf(`Agent ${index}`, { mode }));
  const judged = (report) => passed(report) + findings(report);
  return compare(`\`validate\`: ${counted(count)} files ${title}`, runs, [
    { name: 'read and parse', run: () => timeNode([bare, cards], (out) => Number(out) === count) },
    {
      name: 'validate',
      target: 5,
      run: () => timeCount(['validate', cards], judged, count * (1 + expected)),
    },
  ]);
}

/** Each gives a finding, or a change, in every skill. */
async function skills(browser, folder, count) {
  const [clean, faulty] = ['text/plain', 'image'].map((mode, index) => {
    const path = join(folder, `skills-${index}.json`);
    writeFileSync(path, cardOf('Agent', { skillCount: count, mode }));
    return path;
  });
  let changeCount;
  const changedSkills = ({ changes }) => {
    changeCount = changes.length;
    return new Set(changes.flatMap(({ pointer }) => /^\/skills\/\d+/.exec(pointer) ?? [])).size;
  };
  const timed = {
    '`card`': await timeNode([cli, 'card', faulty], (out) => out.includes(`Skill ${count - 1}`)),
    '`validate`': await timeCount(['validate', faulty], findings, count),
    '`diff`': await timeCount(['diff', clean, faulty], changedSkills, count),
  };
  const addClean = (call) => addAgents(call, 1, { skillCount: count });
  await inWindow(browser, addClean, async (page) => {
    const timeOpening = (control, selector, text) =>
      timeInPage(page, 'click', () => chooseFile(page, control, faulty), holds, [selector, text]);
    await openPage(page, 'Card editor');
    timed['the card editor'] = await timeOpening(
      button(page, 'Open…'),
      '[role=status]',
      `${counted(count)} warnings`,
    );

    await openPage(page, 'Fleet');
    const show = () => openFirstAgent(page);
    timed['the Card tab'] = await timeInPage(page, 'pointerup', show, holds, ['h2', `Skills ${count}`]);

    await openPage(page, 'Card diff');
    const open = page.getByRole('button', { name: 'Open a file' });
    await page.getByRole('button', { name: 'Before:' }).click();
    await chooseFile(page, open, clean);
    await open.waitFor({ state: 'hidden' });
    await page.getByRole('button', { name: 'After:' }).click();
    timed['the card diff'] = await timeOpening(open, 'span', `${counted(changeCount)} changes`);
  });
  return timed;
}

export default function benchmark({ runs, size = 10_000 }) {
  return inTempFolder(async (folder) => {
    await files(folder, runs, size, 'with no finding', 'text/plain', 0);
    await files(folder, runs, size, 'with 3 findings each', 'text', 3);
    const title = 'Large cards, with a finding and a change in every skill';
    await withBrowser((browser) =>
      atTenTimes(title, runs, [Math.ceil(size / 10), 'skills'], (count) => skills(browser, folder, count)),
    );
  });
}
