import type { Progress } from '#main/progress';
import type { AppEvent } from '#shared/api/index';

/** Long work that the window can cancel by the id that it gave. */
export class Jobs {
  private readonly running = new Map<AbortController, { id?: string; done: Promise<unknown> }>();

  constructor(private readonly emit: (event: AppEvent) => void) {}

  async run<Result>(id: string | undefined, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const controller = new AbortController();
    const done = work(controller.signal);
    this.running.set(controller, { id, done });
    try {
      return await done;
    } finally {
      this.running.delete(controller);
    }
  }

  /** For work that counts its steps, which the window hears of as `job` events. */
  track<Result>(jobId: string | undefined, work: (progress: Progress) => Promise<Result>): Promise<Result> {
    const onProgress = (done: number, total: number) =>
      jobId && this.emit({ type: 'job', jobId, done, total });
    return this.run(jobId, (signal) => work({ signal, onProgress }));
  }

  cancel(id: string): void {
    for (const [controller, job] of this.running) if (job.id === id) controller.abort();
  }

  async cancelAll(): Promise<void> {
    for (const controller of this.running.keys()) controller.abort();
    await Promise.allSettled([...this.running.values()].map(({ done }) => done));
  }
}
