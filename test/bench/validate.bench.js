// The whole `validate` process on many URLs and many files, and `validate` and `diff` on very large cards.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { cli } from '../e2e/support/host-process.js';
import { compare, inTempFolder, printRow } from './measure.js';

const delayMs = 50;
const sampledUrls = 40;
const bare = join(import.meta.dirname, 'validate/bare.js');
const cpuProbe = pathToFileURL(join(import.meta.dirname, 'validate/cpu-probe.js')).href;

function cardOf(name, skillCount, mode = 'text/plain') {
  const skills = Array.from({ length: skillCount }, (_, index) => ({
    id: `skill-${index}`,
    name: `Skill ${index}`,
    description: 'Looks an order up by its number, and says where it is and when it will arrive.',
    tags: ['orders', 'tracking'],
    examples: ['Where is order 1042?'],
    inputModes: [mode],
  }));
  const card = {
    name,
    description: 'Answers questions about orders, deliveries and returns.',
    version: '1.0.0',
    supportedInterfaces: [
      { url: 'https://agent.example.com/a2a', protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
    ],
    capabilities: { streaming: true },
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills,
  };
  return JSON.stringify(card, null, 2);
}

/** Runs Node, and checks its JSON output with `count`, so that a quick wrong answer is no result. */
async function timeNode(args, count, expected) {
  const start = performance.now();
  const child = spawn(process.execPath, ['--import', cpuProbe, ...args]);
  const [output, errors] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  const ms = performance.now() - start;
  const counted = count(JSON.parse(output));
  if (counted !== expected) throw new Error(`${args.join(' ')} gave ${counted}, not ${expected}. ${errors}`);
  return { ms, cpuMs: Number(errors) };
}

const passed = ({ results }) => results.filter(({ ok }) => ok).length;
const findings = ({ results }) => results.flatMap((result) => result.findings).length;

async function urls(folder, runs, count) {
  const card = cardOf('Agent', 3);
  const server = createServer((_request, response) => setTimeout(() => response.end(card), delayMs));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const all = Array.from({ length: count }, (_, index) => `${origin}/${index}/.well-known/agent-card.json`);
  const list = join(folder, 'urls.txt');
  writeFileSync(list, all.join('\n'));

  const oneAtATime = async () => {
    const sample = all.slice(0, sampledUrls);
    await (await fetch(all[0])).json();
    const start = performance.now();
    for (const url of sample) await (await fetch(url)).json();
    return { ms: ((performance.now() - start) * count) / sample.length };
  };
  try {
    const [slow, quick] = await compare(`validate: ${count} URLs on one host, ${delayMs} ms each`, runs, [
      { name: 'one at a time', run: oneAtATime },
      {
        name: 'validate',
        target: 1 / 20,
        run: () => timeNode([cli, 'validate', '--targets', list, '--json'], passed, count),
      },
    ]);
    printRow(
      '',
      `${(slow / quick).toFixed(1)} times faster. The baseline is scaled up from ${sampledUrls} URLs.`,
    );
  } finally {
    server.closeAllConnections();
    server.close();
  }
}

function files(folder, runs, count, title, mode, expected) {
  const cards = join(folder, mode.replace('/', '-'));
  mkdirSync(cards);
  for (let index = 0; index < count; index++)
    writeFileSync(join(cards, `${index}.json`), cardOf(`Agent ${index}`, 3, mode));
  const judged = (report) => passed(report) + findings(report);
  return compare(`validate: ${count} files ${title}`, runs, [
    { name: 'read and parse', run: () => timeNode([bare, cards], Number, count) },
    {
      name: 'validate',
      target: 5,
      run: () => timeNode([cli, 'validate', cards, '--json'], judged, count * (1 + expected)),
    },
  ]);
}

async function skills(folder, runs) {
  const sizes = [1000, 10_000].map((count) => {
    const [clean, faulty] = ['text/plain', 'image'].map((mode, index) => {
      const path = join(folder, `skills-${count}-${index}.json`);
      writeFileSync(path, cardOf('Agent', count, mode));
      return path;
    });
    return { count, clean, faulty, name: `${count} skills`, target: count > 1000 ? 10 : undefined };
  });
  const changedSkills = ({ changes }) =>
    new Set(changes.flatMap(({ pointer }) => /^\/skills\/\d+/.exec(pointer) ?? [])).size;
  await compare(
    'validate: a finding in every skill, start-up included',
    runs,
    sizes.map((size) => ({
      ...size,
      run: () => timeNode([cli, 'validate', size.faulty, '--json'], findings, size.count),
    })),
  );
  await compare(
    'diff: a change in every skill, start-up included',
    runs,
    sizes.map((size) => ({
      ...size,
      run: () => timeNode([cli, 'diff', size.clean, size.faulty, '--json'], changedSkills, size.count),
    })),
  );
}

export default function benchmark({ runs, size = 10_000 }) {
  return inTempFolder(async (folder) => {
    await urls(folder, runs, Math.ceil(size / 10));
    await files(folder, runs, size, 'with no finding', 'text/plain', 0);
    await files(folder, runs, size, 'with 3 findings each', 'text', 3);
    await skills(folder, runs);
  });
}
