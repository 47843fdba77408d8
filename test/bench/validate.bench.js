// The whole `validate` process on many files, and `validate` and `diff` on very large cards.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../e2e/support/host-process.js';
import { compare, inTempFolder, timeNode } from './measure.js';
import { cardOf } from './support/cards.js';

const bare = join(import.meta.dirname, 'validate/bare.js');

function timeCount(args, count, expected) {
  return timeNode(args, (output) => count(JSON.parse(output)) === expected);
}

const passed = ({ results }) => results.filter(({ ok }) => ok).length;
const findings = ({ results }) => results.flatMap((result) => result.findings).length;

function files(folder, runs, count, title, mode, expected) {
  const cards = join(folder, mode.replace('/', '-'));
  mkdirSync(cards);
  for (let index = 0; index < count; index++)
    writeFileSync(join(cards, `${index}.json`), cardOf(`Agent ${index}`, { mode }));
  const judged = (report) => passed(report) + findings(report);
  return compare(`\`validate\`: ${count.toLocaleString('en')} files ${title}`, runs, [
    { name: 'read and parse', run: () => timeCount([bare, cards], Number, count) },
    {
      name: 'validate',
      target: 5,
      run: () => timeCount([cli, 'validate', cards, '--json'], judged, count * (1 + expected)),
    },
  ]);
}

async function skills(folder, runs) {
  const sizes = [1000, 10_000].map((count) => {
    const [clean, faulty] = ['text/plain', 'image'].map((mode, index) => {
      const path = join(folder, `skills-${count}-${index}.json`);
      writeFileSync(path, cardOf('Agent', { skillCount: count, mode }));
      return path;
    });
    return { count, clean, faulty, name: `${count} skills`, target: count > 1000 ? 12 : undefined };
  });
  const changedSkills = ({ changes }) =>
    new Set(changes.flatMap(({ pointer }) => /^\/skills\/\d+/.exec(pointer) ?? [])).size;
  await compare(
    '`validate`: a finding in every skill, start-up included',
    runs,
    sizes.map((size) => ({
      ...size,
      run: () => timeCount([cli, 'validate', size.faulty, '--json'], findings, size.count),
    })),
  );
  await compare(
    '`diff`: a change in every skill, start-up included',
    runs,
    sizes.map((size) => ({
      ...size,
      run: () => timeCount([cli, 'diff', size.clean, size.faulty, '--json'], changedSkills, size.count),
    })),
  );
}

export default function benchmark({ runs, size = 10_000 }) {
  return inTempFolder(async (folder) => {
    await files(folder, runs, size, 'with no finding', 'text/plain', 0);
    await files(folder, runs, size, 'with 3 findings each', 'text', 3);
    await skills(folder, runs);
  });
}
