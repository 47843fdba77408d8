// A full conformance run on the demo agent's three 1.0 interfaces, beside a plain `card` on the same agent.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { cli, startNode } from '../e2e/support/host-process.js';
import { compare } from './measure.js';

async function timed(args, isRight) {
  const start = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, [cli, ...args]);
  const ms = performance.now() - start;
  if (!isRight(stdout)) throw new Error(`${args.join(' ')} printed:\n${stdout}`);
  return { ms };
}

const passes = (least) => (text) => Number(/(\d+) passed, 0 failed/.exec(text)?.[1]) >= least;

export default async function benchmark({ runs }) {
  const mock = startNode([cli, 'mock']);
  try {
    const url = await mock.firstLine();
    const check = ['check', url, '--protocol', '1.0'];
    // The agent echoes the usual prompt at once and the long one is cancelled, so it spends no time working.
    await compare('check: the demo agent on three interfaces', runs, [
      { name: 'card', run: () => timed(['card', url], (text) => text.includes('Demo agent')) },
      { name: 'check', run: () => timed(check, passes(50)) },
      { name: 'check --allow-tasks', target: 5, run: () => timed([...check, '--allow-tasks'], passes(150)) },
    ]);
  } finally {
    await mock.stop();
  }
}
