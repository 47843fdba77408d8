import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

export const root = join(import.meta.dirname, '../../..');
export const cli = join(root, 'out/main/cli.cjs');

/** A Node process that a test or a benchmark owns. */
export function startNode(args, env = {}) {
  const child = spawn(process.execPath, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  let errors = '';
  child.stderr.setEncoding('utf8').on('data', (text) => {
    errors += text;
  });
  const ended = once(child, 'close').then(([code, signal]) => signal ?? code);
  const line = once(createInterface(child.stdout), 'line').then(([text]) => text);

  return {
    child,
    /** Its exit code, or the signal that ended it. */
    ended,
    errors: () => errors,
    async firstLine() {
      const text = await Promise.race([line, ended.then(() => undefined)]);
      if (text === undefined) throw new Error(`${args.join(' ')} ended with ${await ended}\n${errors}`);
      return text;
    },
    async stop(signal = 'SIGTERM') {
      const timer = setTimeout(() => child.kill('SIGKILL'), 60_000);
      child.kill(signal);
      return ended.finally(() => clearTimeout(timer));
    },
  };
}

/** `a2a-loupe serve`, and the address that it printed. */
export async function startServe(env) {
  const host = startNode([cli, 'serve', '--no-open'], env);
  return { ...host, url: (await host.firstLine()).match(/http:\S+/)[0] };
}
