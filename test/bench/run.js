// npm run bench -- [NAME…] [--runs N] [--size N]
// Each NAME.bench.js in this folder is one benchmark. A wrong result fails the run; a missed target does not.
import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';

const suffix = '.bench.js';
const available = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(suffix))
  .map((file) => file.slice(0, -suffix.length));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '5' }, size: { type: 'string' } },
});

function refuse(message) {
  console.error(message);
  process.exit(2);
}

const options = {};
for (const [name, text] of Object.entries(values)) {
  if (!/^[1-9]\d*$/.test(text)) refuse(`--${name} takes a whole number above 0, not "${text}".`);
  options[name] = Number(text);
}
for (const name of positionals) {
  if (!available.includes(name))
    refuse(`There is no benchmark "${name}". Choose from ${available.join(', ')}.`);
}

for (const name of positionals.length > 0 ? positionals : available) {
  const benchmark = await import(`./${name}${suffix}`);
  await benchmark.default(options);
}
