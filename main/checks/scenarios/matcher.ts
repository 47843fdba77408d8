import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

export const matchLimitMs = 2000;

const workerSource = `
const { parentPort } = process.getBuiltinModule('node:worker_threads');
parentPort.on('message', ({ pattern, text }) => parentPort.postMessage(pattern.test(text)));`;

/** Tries a user's regular expressions in a thread of their own, since one can backtrack for years. */
export class Matcher {
  private worker: Worker | undefined;

  /** Undefined when the pattern did not finish. */
  async test(pattern: RegExp, text: string): Promise<boolean | undefined> {
    if (!this.worker) {
      this.worker = new Worker(workerSource, { eval: true, execArgv: [] });
      await once(this.worker, 'online');
    }
    this.worker.postMessage({ pattern, text });
    try {
      const [matches] = await once(this.worker, 'message', { signal: AbortSignal.timeout(matchLimitMs) });
      return matches;
    } catch {
      await this.close();
      return undefined;
    }
  }

  async close(): Promise<void> {
    await this.worker?.terminate();
    this.worker = undefined;
  }
}
