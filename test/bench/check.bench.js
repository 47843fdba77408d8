// A full conformance run on the demo agent's three 1.0 interfaces, beside a plain `card` on the same agent.
import { once } from 'node:events';
import { join } from 'node:path';
import { cli, startNode } from '../e2e/support/host-process.js';
import { printRow, summarise, timeNode } from './measure.js';

const wallTargetMs = 1500;
const preload = (name) => ['--require', join(import.meta.dirname, 'support', name)];
const passes = (least) => (text) => Number(/(\d+) passed, 0 failed/.exec(text)?.[1]) >= least;

async function usageOf({ child }) {
  child.send('usage');
  const [usage] = await once(child, 'message');
  return usage;
}

/**
 * The agent and the command work side by side, so the agent's time can be left aside in two ways. `workMs` is
 * all that it worked. `waitMs` is only the part for which the command sat idle.
 */
async function timeCheck(agent, args, isRight) {
  let idleMs;
  const before = await usageOf(agent);
  const sample = await timeNode([...preload('idle-probe.cjs'), cli, ...args], (text) => {
    idleMs = Number(/^idle (\S+)$/m.exec(text)[1]);
    return isRight(text);
  });
  const after = await usageOf(agent);
  const workMs = Math.min(after.cpu - before.cpu, after.busy - before.busy);
  return { ...sample, workMs, waitMs: Math.min(idleMs, workMs) };
}

export default async function benchmark({ runs }) {
  const agent = startNode([...preload('cpu-probe.cjs'), cli, 'mock']);
  try {
    const url = await agent.firstLine();
    const check = ['check', url, '--protocol', '1.0'];
    const [cards, reads, full] = [[], [], []];
    for (let round = 0; round < runs; round++) {
      cards.push(await timeNode([cli, 'card', url], (text) => text.includes('Demo agent')));
      reads.push(await timeCheck(agent, check, passes(50)));
      full.push(await timeCheck(agent, [...check, '--allow-tasks'], passes(160)));
    }
    const less = (part) => full.map((sample) => ({ ms: sample.ms - sample[part] }));
    const [, , wallMs] = summarise('check: the demo agent on three interfaces', [
      { name: 'card', samples: cards },
      { name: 'check', samples: reads },
      { name: 'check --allow-tasks', samples: full },
      { name: "the same, less the agent's working time", target: 5, samples: less('workMs') },
      { name: 'the same, less only waiting for the agent', target: 5, samples: less('waitMs') },
    ]);
    const verdict = wallMs <= wallTargetMs ? 'met' : 'MISSED';
    printRow('the full run, by the clock', `${Math.round(wallMs)} ms; ${wallTargetMs} ms: ${verdict}`);
  } finally {
    await agent.stop();
  }
}
