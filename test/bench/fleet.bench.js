// Validating many slow card URLs, by command and in the window, beside a loop that fetches them one at a time.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../e2e/support/host-process.js';
import { compare, inTempFolder, oneAtATime, timeNode } from './measure.js';
import { answerMs, cardPath, withSlowAgents } from './support/slow-agents.js';
import { button, holds, inWindow, timeInPage, withBrowser } from './support/window.js';

const target = 1 / 20;

function byCommand(urls) {
  return inTempFolder((folder) => {
    const list = join(folder, 'urls.txt');
    writeFileSync(list, urls.join('\n'));
    const allPassed = (output) => JSON.parse(output).results.filter(({ ok }) => ok).length === urls.length;
    return timeNode([cli, 'validate', '--targets', list, '--json'], allPassed);
  });
}

function byWindow(browser, urls) {
  const importAll = (call) => call('fleet.importList', { text: urls.join('\n') });
  return inWindow(browser, importAll, async (page) => {
    await page.getByRole('button', { name: 'Fleet' }).click();
    const validate = () => button(page, 'Validate all').click();
    const outcome = `Validated ${urls.length.toLocaleString('en')} cards, 0 changed.`;
    return timeInPage(page, 'click', validate, holds, ['[role=status]', outcome]);
  });
}

export default function benchmark({ runs, size = 1000 }) {
  const validate = (browser, agents) => {
    const apart = agents.map(({ cardUrl }) => cardUrl);
    const together = apart.map((_, index) => new URL(`/${index}${cardPath}`, apart[0]).href);
    const title = `Fleet: ${size.toLocaleString('en')} card URLs that answer in ${answerMs} ms`;
    return compare(title, Math.min(runs, 3), [
      oneAtATime(apart, async (url) => (await fetch(url)).json()),
      { name: 'validate, on one host', target, run: () => byCommand(together) },
      { name: 'validate, a host each', target, run: () => byCommand(apart) },
      { name: 'window, a host each', target, run: () => byWindow(browser, apart) },
    ]);
  };
  return withBrowser((browser) => withSlowAgents(size, (agents) => validate(browser, agents)));
}
