/** Long work that the window can cancel by the id that it gave. */
export class Jobs {
  private readonly running = new Map<AbortController, { id?: string; done: Promise<unknown> }>();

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

  cancel(id: string): void {
    for (const [controller, job] of this.running) if (job.id === id) controller.abort();
  }

  async cancelAll(): Promise<void> {
    for (const controller of this.running.keys()) controller.abort();
    await Promise.allSettled([...this.running.values()].map(({ done }) => done));
  }
}
