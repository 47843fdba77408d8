// The whole `card` process, beside the bare reader on a two-chunk answer.
import { join } from 'node:path';
import { cli } from '../e2e/support/host-process.js';
import { compare, timeNode } from './measure.js';
import { withFloods } from './stream/floods.js';

const bareReader = join(import.meta.dirname, 'stream/bare-reader.js');

export default function benchmark({ runs }) {
  return withFloods('prose', [2], ({ url, text }) =>
    // These runs are short, and so vary more.
    compare('`card` on a local agent', runs * 5, [
      { name: 'bare reader', run: () => timeNode([bareReader, `${url}/rpc`], (out) => out === `${text}\n`) },
      { name: 'card', target: 2, run: () => timeNode([cli, 'card', url], (out) => out.includes('Skill 2')) },
    ]),
  );
}
