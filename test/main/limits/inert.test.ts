import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { reportFormats } from '#shared/review';
import { cardFor } from '../../support/agents';
import { openApp, tempDir } from '../../support/app';
import { runCli, startCli } from '../../support/cli';
import { hostileText, marker, startHostileAgent, terminalEscape } from '../../support/hostile';
import { startFakeNacos } from '../../support/nacos/fake.js';
import { operate } from '../../support/nacos/operator.js';
import { teamSteps } from '../../support/teams';

/** With controls in it, a copied command would carry the body as base64. */
const printable = hostileText.replace(/[^ -~]/g, '');

const noMarkup = (text) => expect(text).not.toMatch(/<img src=x|<script>window|href="javascript/);

/** What it takes for the text to do nothing in each kind of output. */
const checks = {
  text: (text) => expect(text).not.toMatch(terminalEscape),
  html: noMarkup,
  junit(text) {
    noMarkup(text);
    expect(text).not.toMatch(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]|\]\]>/u);
  },
  json: JSON.parse,
  sarif: JSON.parse,
  shell(text) {
    checks.text(text);
    if (process.platform === 'win32') return;
    const words = execFileSync('sh', ['-c', `curl() { printf '%s\\n' "$@"; }\n${text}`], {
      encoding: 'utf8',
    });
    expect(words).toContain('$((6*7))PWNED');
    expect(words).not.toContain('42PWNED');
  },
};

/** A workspace in which the hostile agent has been through every feature. */
async function setUp() {
  const app = openApp();
  const agent = await startHostileAgent();
  const { id: agentId, cardText } = await app.add(agent.url);
  const { conversationId } = await app.ask(agentId, 'Go');
  const { exchangeIds } = await app.ask(agentId, printable, { conversationId, taskId: '', contextId: '' });
  const scenario = {
    name: 'Hostile',
    turns: [{ text: 'Go', expect: [{ kind: 'contains', text: 'absent' }] }],
  };
  await app.call('scenarios.run', { scenarioId: await app.call('scenarios.save', { agentId, scenario }) });
  const { id: runId } = await app.call('conformance.check', { agentId });
  const before = { label: 'before', text: JSON.stringify(cardFor(agent.url)) };
  const after = { label: hostileText, text: cardText };
  return { app, agent, agentId, runId, before, after, exchangeId: exchangeIds[0] };
}

const inFormats = (make) => reportFormats.map(make);

/** A new export takes one line: its kind, its call, and any input beyond the ids of `setUp`. */
const exports = [
  ['json', 'traffic.har'],
  ['json', 'portable.export'],
  ['shell', 'traffic.command'],
  ...['qa.report', 'qa.diffReport', 'conformance.report'].flatMap((name) =>
    inFormats((format) => [format, name, { format }]),
  ),
];

/**
 * So does a new command. `URL` is the agent, `NACOS` lists it, `-` is a harmless card, `FILE` a copy of the
 * workspace, `EXPORT` its export and `BROKEN` an export that is refused.
 */
const commands = [
  ...[
    'card URL',
    'card Hostile --workspace EXPORT',
    'send URL Go',
    'send URL refuse',
    'send URL Go --auth oauth=env:SECRET --client-id me',
    'doctor URL --binding rest',
    'compare URL Go',
    'task get URL 1',
    'task list URL',
    'task cancel URL 1',
    'task subscribe URL 1',
    'task recover --workspace FILE',
    'task push-create URL 1 WEBHOOK',
    'task push-get URL 1',
    'task push-list URL 1',
    'task push-delete URL 1 2',
    'auth show URL --workspace FILE',
    'auth card URL',
    'auth login URL absent --client-id me --workspace FILE',
    'auth allow URL URL --workspace FILE',
    'auth clear URL absent --workspace FILE',
    'nacos test NACOS',
    'nacos scan NACOS --add --workspace FILE',
    'import EXPORT --workspace FILE',
    'import BROKEN --workspace FILE',
  ].flatMap((line) => [
    ['text', line],
    ['json', `${line} --json`],
  ]),
  ...[
    'validate URL',
    'diff - URL',
    'check URL',
    'run --workspace FILE',
    'run Crew --fail-on warning --workspace FILE',
    'report --workspace FILE',
  ].flatMap((line) => [['text', line], ...inFormats((format) => [format, `${line} --format ${format}`])]),
  ['json', 'export --workspace FILE'],
];

/** `mock` has its own test below, `serve` prints only its address, and `auth set` needs the interop tests' keyring. */
const elsewhere = ['mock', 'serve', 'auth set'];

it('every command is among those that are given hostile text', async () => {
  const tried = [...commands.map(([, line]) => line), ...elsewhere];
  for (const file of readdirSync(join(import.meta.dirname, '../../../main/cli/commands'))) {
    const { command } = await import(`../../../main/cli/commands/${file.replace('.ts', '')}.ts`);
    const names = command.commands.map((each) => `${command.name()} ${each.name()}`);
    for (const name of names.length > 0 ? names : [command.name()])
      expect(
        tried.some((line) => `${line} `.startsWith(`${name} `)),
        name,
      ).toBe(true);
  }
});

/** The words that stand for addresses and files in `commands`. */
async function wordsFor({ app, agent, agentId }) {
  const nacos = await startFakeNacos({ version: '2.5.1', loginForAll: false });
  onTestFinished(() => nacos.close());
  const metadata = { agent_url: agent.url, description: hostileText };
  await (await operate(nacos, `${marker}<b>\x1b[2J`)).register('hostile', agent, metadata);
  await (await operate(nacos, 'public')).register('hostile', agent, metadata);
  await teamSteps(app).save('chain', [agent, agent]);
  const folder = tempDir();
  const written = (name, json) => {
    writeFileSync(join(folder, name), JSON.stringify(json));
    return join(folder, name);
  };
  const exported = JSON.parse(await app.call('portable.export'));
  const [hostile] = exported.agents;
  const changed = { ...exported, variables: { [printable.slice(0, 60)]: { a: 'changed' } } };
  await app.call('variables.save', { name: printable.slice(0, 60), values: { a: 'saved' } });
  const { id: turnId } = await app.send(agentId, 'hang');
  await app.turnWhen(turnId, ({ reply }) => reply.taskId);
  await app.close();
  return {
    URL: agent.url,
    WEBHOOK: `${agent.url}/hook`,
    NACOS: nacos.url,
    EXPORT: written('export.json', { ...changed, agents: [{ ...hostile, name: 'Hostile' }] }),
    BROKEN: written('broken.json', { ...exported, agents: [{ ...hostile, [hostileText]: hostileText }] }),
  };
}

describe('markup, terminal escapes and formulas from an agent do nothing', () => {
  it('in any export', async () => {
    const { app, agent, ...ids } = await setUp();
    for (const [kind, name, input] of exports) {
      const text = await app.call(name, { ...ids, ...input });
      expect.soft(text, `${name} as ${kind}`).toContain(marker);
      expect.soft(() => checks[kind](text), `${name} as ${kind}`).not.toThrow();
    }
    expect(agent.requests.map(({ path }) => path)).not.toContain('/unasked');
  });

  it("in any command's output", async () => {
    const { before, ...subject } = await setUp();
    const words = await wordsFor(subject);
    const copy = () => {
      const path = join(tempDir(), 'copy.loupe');
      copyFileSync(join(subject.app.home, 'Default.loupe'), path);
      return path;
    };
    const waiting = [...commands];
    async function work() {
      for (let next = waiting.shift(); next; next = waiting.shift()) {
        const [kind, line] = next;
        const args = line.split(' ').map((word) => (word === 'FILE' ? copy() : (words[word] ?? word)));
        const { stdout, stderr } = await runCli(args, {
          input: before.text,
          env: { SECRET: 'a-client-secret' },
        });
        expect.soft(stdout + stderr, line).toContain(marker);
        expect.soft(stdout + stderr, line).not.toContain('a fault in A2A Loupe');
        expect.soft(() => [checks.text(stdout + stderr), checks[kind](stdout)], line).not.toThrow();
      }
    }
    await Promise.all([work(), work(), work()]);
  });

  it('in the output of a mock of its card', async () => {
    const agent = await startHostileAgent();
    onTestFinished(agent.close);
    const { child, output, result } = startCli(['mock', '--card', agent.url]);
    onTestFinished(() => void child.kill());
    await expect.poll(() => output.stdout + output.stderr).toContain(marker);
    child.kill();
    const { stdout, stderr } = await result;
    checks.text(stdout + stderr);
  });
});
