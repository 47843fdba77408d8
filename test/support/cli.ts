import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { heapCap } from './config.js';
import { parseResult } from './results';

const cli = join(import.meta.dirname, '../../out/main/cli.cjs');

/** Starts the built command. `result` resolves when it has ended. */
export function startCli(
  args: string[],
  { input = '' as string | Buffer, env = {}, cwd = process.cwd() } = {},
) {
  const child = spawn(process.execPath, [cli, ...args], {
    env: { ...process.env, ...env },
    cwd,
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  const result = once(child, 'close').then(([code]) => ({
    code,
    ...output,
    json: args.includes('--json') && output.stdout ? parseResult(output.stdout) : undefined,
  }));
  return { child, output, result };
}

export function runCli(...args: Parameters<typeof startCli>) {
  return startCli(...args).result;
}

/** Not for every test, since any flag makes V8 pass over the bytecode that the command is built with. */
export const capped = { env: { NODE_OPTIONS: heapCap } };
