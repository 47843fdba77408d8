// Scenario runs and team runs, by command and in the window, on an agent that answers at once.
import { atTenTimes, timeCount } from './measure.js';
import { lastWord } from './stream/answers.js';
import { withFloods } from './stream/floods.js';
import { addAgents, copyForCommands } from './support/fill.js';
import { withJsonServer } from './support/json-server.js';
import { button, inWindow, openFirstAgent, openPage, tab, timeClick, withBrowser } from './support/window.js';

const chunksPerAnswer = 20;
const callsPerStep = 8;

function scenario(browser, url, repeats) {
  const expect = [
    { kind: 'state', state: 'completed' },
    { kind: 'contains', text: lastWord },
    { kind: 'no-errors' },
  ];
  async function prepare(call) {
    const [agentId] = await addAgents(call, 1, { url });
    await call('scenarios.save', { agentId, scenario: { name: 'Smoke', turns: [{ text: 'Go', expect }] } });
    return copyForCommands(call);
  }
  return inWindow(browser, prepare, async (page, _host, copy) => {
    const args = ['run', 'Smoke', '--workspace', copy, '--repeat', String(repeats)];
    const passes = ({ results }) => results[0].scenarios[0].interfaces[0].passed;
    await openFirstAgent(page);
    await tab(page, 'Scenarios');
    await page.getByRole('textbox', { name: 'Repeats' }).fill(String(repeats));
    const outcome = `${repeats} of ${repeats} passed`;
    return {
      '`run`': await timeCount(args, passes, repeats),
      window: await timeClick(page, button(page, 'Run'), '[aria-label=Results]', outcome),
    };
  });
}

/** A model that calls each member once, as many at a time as it may, and then answers. */
function model({ body }) {
  const { messages, tools } = JSON.parse(body);
  const answered = messages.filter(({ role }) => role === 'tool').length;
  const calls = tools.slice(answered, answered + callsPerStep).map(({ function: { name } }) => ({
    id: name,
    type: 'function',
    function: { name, arguments: '{"message":"Go"}' },
  }));
  const said = calls.length === 0 ? { content: lastWord } : { content: null, tool_calls: calls };
  return { choices: [{ message: { role: 'assistant', ...said } }] };
}

function team(browser, url, shape, size) {
  async function prepare(call) {
    const members = (await addAgents(call, size, { url })).map((agentId) => ({ agentId, instruction: '' }));
    await call('teams.save', { team: { name: 'Crew', ...shape, members, request: 'Go' } });
    return copyForCommands(call);
  }
  return inWindow(browser, prepare, async (page, _host, copy) => {
    const completed = ({ hops }) => hops.filter(({ state }) => state === 'completed').length;
    await openPage(page, 'Teams');
    await button(page, 'Run').waitFor();
    return {
      '`run`': await timeCount(['run', 'Crew', '--workspace', copy], completed, size),
      window: await timeClick(page, button(page, 'Run'), '[aria-label=Result]', lastWord),
    };
  });
}

export default function benchmark({ runs, size = 100 }) {
  return withBrowser((browser) =>
    withFloods('prose', [chunksPerAnswer], async ({ url, title }) => {
      const endpoint = `${url}/rpc`;
      await atTenTimes(`A scenario of one turn: ${title}`, runs, [size, 'repeats'], (repeats) =>
        scenario(browser, endpoint, repeats),
      );
      await withJsonServer(model, async (modelUrl) => {
        const lead = { url: modelUrl, model: 'scripted', instruction: '', maxSteps: 8 };
        for (const [name, shape] of [
          ['in a chain', { mode: 'chain' }],
          ['in a star', { mode: 'star' }],
          ['under a lead', { mode: 'lead', lead }],
        ]) {
          // A team has at most 24 members.
          await atTenTimes(`A team ${name}: ${title} from each`, runs, [2, 'members'], (members) =>
            team(browser, endpoint, shape, members),
          );
        }
      });
    }),
  );
}
