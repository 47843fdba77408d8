// A fleet's report, its export and the import of that, by command and in the window.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../e2e/support/host-process.js';
import { atTenTimes, counted, timeCount, timeNode } from './measure.js';
import { addAgents, copyForCommands } from './support/fill.js';
import {
  button,
  chooseFile,
  holds,
  inWindow,
  menuItem,
  openPage,
  timeClick,
  timeDownload,
  timeInPage,
  withBrowser,
} from './support/window.js';

const agentsIn = (text) => new Set(text.match(/Agent \d{6}/g)).size;

function importing(browser, file, size) {
  return inWindow(
    browser,
    async () => {},
    async (page) => {
      const added = `${counted(size)} agents`;
      const item = await menuItem(page, 'Workspace', 'Import an export');
      const choose = () => chooseFile(page, item, file);
      const preview = await timeInPage(page, 'click', choose, holds, ['[role=dialog]', `adds ${added}`]);
      const merge = await timeClick(page, button(page, 'Import'), 'p', `It added ${added}`);
      return {
        ms: preview.ms + merge.ms,
        longestTaskMs: Math.max(preview.longestTaskMs, merge.longestTaskMs),
      };
    },
  );
}

function round(browser, size) {
  async function prepare(call) {
    await addAgents(call, size, { mode: 'text' });
    return copyForCommands(call);
  }
  return inWindow(browser, prepare, async (page, _host, copy) => {
    const file = join(copy, '../export.json');
    const print = (args, count) =>
      timeNode([cli, ...args, '--workspace', copy], (out) => count(out) === size);
    const save = async (menu, item) => timeDownload(page, await menuItem(page, menu, item), agentsIn, size);
    const keep = (text) => {
      writeFileSync(file, text);
      return agentsIn(text);
    };
    const importArgs = ['import', file, '--workspace', join(copy, '../new.loupe')];
    await openPage(page, 'Fleet');
    return {
      '`report --format html`': await print(['report', '--format', 'html'], agentsIn),
      'report in the window': await save('Export report', 'HTML report'),
      '`export`': await print(['export'], keep),
      'export in the window': await save('Workspace', 'Export the workspace'),
      '`import`': await timeCount(importArgs, ({ added }) => added.agents, size),
      'import in the window': await importing(browser, file, size),
    };
  });
}

export default function benchmark({ runs, size = 500 }) {
  const title = 'Handing over a fleet, with 3 findings in each card';
  return withBrowser((browser) =>
    atTenTimes(title, runs, [size, 'agents'], (count) => round(browser, count)),
  );
}
