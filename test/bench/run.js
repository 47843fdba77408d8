// npm run bench -- [NAME…] [--runs N] [--size N] [--markdown FILE]
// Each NAME.bench.js in this folder is one benchmark. A wrong result fails the run; a missed target does not.
import { readdirSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { allAsMarkdown } from './support/report.js';

const suffix = '.bench.js';
const available = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(suffix))
  .map((file) => file.slice(0, -suffix.length));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '5' }, size: { type: 'string' }, markdown: { type: 'string' } },
});
const { markdown, ...numbers } = values;

function refuse(message) {
  console.error(message);
  process.exit(2);
}

const options = {};
for (const [name, text] of Object.entries(numbers)) {
  if (!/^[1-9]\d*$/.test(text)) refuse(`--${name} takes a whole number above 0, not "${text}".`);
  options[name] = Number(text);
}
for (const name of positionals) {
  if (!available.includes(name))
    refuse(`There is no benchmark "${name}". Choose from ${available.join(', ')}.`);
}

// Reading these certificates can double the start of every Node process, which would flatter each ratio.
delete process.env.NODE_EXTRA_CA_CERTS;

for (const name of positionals.length > 0 ? positionals : available) {
  const start = performance.now();
  try {
    const benchmark = await import(`./${name}${suffix}`);
    await benchmark.default(options);
    console.log(`${name} took ${Math.round((performance.now() - start) / 1000)} s.`);
  } catch (error) {
    console.error(`${name} FAILED.`, error);
    process.exitCode = 1;
  }
  if (markdown) writeFileSync(markdown, allAsMarkdown());
}
