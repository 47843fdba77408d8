// The whole `send` process on a long stream, beside a bare Node reader.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cli } from '../e2e/support/host-process.js';
import { compare, inTempFolder } from './measure.js';
import { forEachFlood } from './stream/floods.js';

const bareReader = join(import.meta.dirname, 'stream/bare-reader.js');

export default function benchmark({ runs, size }) {
  return forEachFlood({ size }, ({ title, url, text }) => {
    const timed = (argsIn) => () => inTempFolder((home) => timeProcess(argsIn(home), home, text));
    const send = [cli, 'send', url, 'Go'];
    return compare(`send: ${title}`, runs, [
      { name: 'bare reader', run: timed(() => [bareReader, url]) },
      { name: 'send', target: 2, run: timed(() => send) },
      {
        name: 'send --workspace',
        target: 2,
        run: timed((home) => [...send, '--workspace', join(home, 'bench.loupe')]),
      },
    ]);
  });
}

async function timeProcess(args, home, text) {
  const options = { env: { ...process.env, A2A_LOUPE_HOME: home }, maxBuffer: Number.POSITIVE_INFINITY };
  const start = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, args, options);
  const ms = performance.now() - start;
  if (stdout !== `${text}\n`) {
    throw new Error(
      `${args.join(' ')} printed other text: ${stdout.length} characters for ${text.length + 1}`,
    );
  }
  return { ms };
}
