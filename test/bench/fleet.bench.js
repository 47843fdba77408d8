// Validating many slow card URLs, by command and in the window, beside a loop that fetches them one at a time.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compare, counted, inTempFolder, oneAtATime, passed, timeCount } from './measure.js';
import { answerMs, atTwoSizes, cardPath } from './support/slow-agents.js';
import { button, inWindow, timeClick, withBrowser } from './support/window.js';

function byCommand(urls) {
  return inTempFolder((folder) => {
    const list = join(folder, 'urls.txt');
    writeFileSync(list, urls.join('\n'));
    return timeCount(['validate', '--targets', list], passed, urls.length);
  });
}

function byWindow(browser, urls) {
  const importAll = (call) => call('fleet.importList', { text: urls.join('\n') });
  return inWindow(browser, importAll, async (page) => {
    await page.getByRole('button', { name: 'Fleet' }).click();
    const outcome = `Validated ${counted(urls.length)} cards, 0 changed.`;
    return timeClick(page, button(page, 'Validate all'), '[role=status]', outcome);
  });
}

export default function benchmark({ runs, size = 1000 }) {
  const validate = (browser, agents, target) => {
    const apart = agents.map(({ cardUrl }) => cardUrl);
    const together = apart.map((_, index) => new URL(`/${index}${cardPath}`, apart[0]).href);
    const title = `Fleet: ${counted(agents.length)} card URLs that answer in ${answerMs} ms`;
    return compare(title, Math.min(runs, 3), [
      oneAtATime(apart, async (url) => (await fetch(url)).json()),
      { name: 'validate, on one host', target, run: () => byCommand(together) },
      { name: 'validate, a host each', target, run: () => byCommand(apart) },
      { name: 'window, a host each', target, run: () => byWindow(browser, apart) },
    ]);
  };
  return withBrowser((browser) => atTwoSizes(size, (agents, target) => validate(browser, agents, target)));
}
