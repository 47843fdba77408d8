import type { AgentExecutor, ExecutionEventBus, RequestContext } from '@a2a-js/sdk/server';
import { Turn } from './turn';

export interface MockExecutor extends AgentExecutor {
  /** Drops all work and memory for a task, telling nobody. */
  forget(taskId: string): void;
}

/** Runs one function for each message, and looks after opening and cancelling the task. */
export class TurnExecutor implements MockExecutor {
  readonly #respond: (turn: Turn) => Promise<void> | void;
  /** The latest turn of each task that can still be cancelled. */
  readonly #turns = new Map<string, Turn>();

  constructor(respond: (turn: Turn) => Promise<void> | void) {
    this.#respond = respond;
  }

  async execute(request: RequestContext, bus: ExecutionEventBus): Promise<void> {
    const turn = new Turn(request, bus);
    this.#turns.set(request.taskId, turn);
    try {
      turn.open();
      await this.#respond(turn);
    } catch (error) {
      if (!turn.isStopped) throw error;
    } finally {
      if (!turn.isWaiting) this.#turns.delete(request.taskId);
    }
  }

  async cancelTask(taskId: string): Promise<void> {
    this.#turns.get(taskId)?.cancel();
    this.forget(taskId);
  }

  forget(taskId: string): void {
    this.#turns.get(taskId)?.stop();
    this.#turns.delete(taskId);
  }
}
