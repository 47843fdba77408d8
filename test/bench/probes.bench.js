// The tools that try an agent out, in the window beside the command, and conformance runs on a fleet.
import { cli } from '../e2e/support/host-process.js';
import { atTenTimes, expectCount, passed, summarise, timeCount, timeNode } from './measure.js';
import { addAgents, copyForCommands } from './support/fill.js';
import { withMock } from './support/mock.js';
import {
  button,
  inWindow,
  menuItem,
  openFirstAgent,
  openPage,
  tab,
  timeClick,
  timeInPage,
  withBrowser,
  withCalls,
} from './support/window.js';

const prompt = 'Hello there';
const doctorSteps = 9;
const interfaces = 6;

async function byCommand(url) {
  const isSound = (out) => /\b[1-9]\d{2,} passed, 0 failed/.test(out);
  const agreeing = ({ results }) =>
    results.filter(({ differs, error }) => !error && differs.length === 0).length;
  const unfailed = ({ steps }) => steps.filter(({ outcome }) => outcome !== 'fail').length;
  return {
    'check --allow-tasks': await timeNode([cli, 'check', url, '--allow-tasks'], isSound),
    compare: await timeCount(['compare', url, prompt], agreeing, interfaces),
    doctor: await timeCount(['doctor', url], unfailed, doctorSteps),
  };
}

/** Runs in the page. */
function checkHasEnded() {
  const isIdle = [...document.querySelectorAll('button')].some((each) =>
    each.textContent.includes('Run checks'),
  );
  return isIdle && document.querySelector('[role=gridcell]');
}

async function expectSoundRuns(host, count) {
  const { items } = await withCalls(host, (call) =>
    call('conformance.overview', { offset: 0, limit: count }),
  );
  const isSound = ({ latest }) =>
    latest.state === 'done' && latest.counts.pass > 0 && latest.counts.fail === 0;
  expectCount('Runs with no failure', items.filter(isSound).length, count);
}

function byWindow(browser, url) {
  const addDemo = (call) => call('fleet.importList', { text: url });
  return inWindow(browser, addDemo, async (page, host) => {
    await openFirstAgent(page);
    await tab(page, 'Checks');
    await page.getByRole('button', { name: 'Run with tasks' }).click();
    const check = await timeInPage(page, 'click', () => button(page, 'Allow and run').click(), checkHasEnded);
    await expectSoundRuns(host, 1);

    await tab(page, 'Compare');
    await page.getByRole('textbox', { name: 'Text to compare' }).fill(prompt);
    const agreement = `All ${interfaces} interfaces agree`;
    const compare = await timeClick(page, button(page, 'Compare bindings'), 'main', agreement);

    const diagnose = await menuItem(page, 'Agent actions', 'Diagnose');
    const doctor = await timeClick(page, diagnose, '[role=dialog]', 'No fault was found');
    return { 'check --allow-tasks': check, compare, doctor };
  });
}

async function eachTool(browser, url, runs) {
  const [commands, windows] = [[], []];
  for (let left = Math.min(runs, 3); left > 0; left--) {
    commands.push(await byCommand(url));
    windows.push(await byWindow(browser, url));
  }
  summarise(
    'Trying out the demo agent, on its six interfaces',
    Object.keys(commands[0]).flatMap((tool) => [
      { name: `\`${tool}\``, isBaseline: true, samples: commands.map((each) => each[tool]) },
      { name: 'the same in the window', samples: windows.map((each) => each[tool]) },
    ]),
  );
}

function fleet(browser, url, size) {
  async function prepare(call) {
    await addAgents(call, size, { url: `${url}/a2a/jsonrpc` });
    return copyForCommands(call);
  }
  return inWindow(browser, prepare, async (page, host, copy) => {
    const command = await timeCount(['check', '--workspace', copy], passed, size);
    await openPage(page, 'Conformance');
    await button(page, 'Check all…').click();
    const window = await timeClick(page, button(page, 'Check'), '[role=status]', `Checked ${size} agent`);
    await expectSoundRuns(host, size);
    return { '`check`': command, window };
  });
}

export default function benchmark({ runs, size = 10 }) {
  return withBrowser((browser) =>
    withMock([], async (url) => {
      await eachTool(browser, url, runs);
      const title = 'Checking a fleet: the probes that read, on one interface each';
      await atTenTimes(title, runs, [size, 'agents'], (count) => fleet(browser, url, count));
    }),
  );
}
