// The least that any validator of a folder must do.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const [folder] = process.argv.slice(2);
let count = 0;
for (const name of readdirSync(folder)) {
  if (JSON.parse(readFileSync(join(folder, name), 'utf8')).name) count++;
}
console.log(count);
