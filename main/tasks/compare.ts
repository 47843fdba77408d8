import type { Overrides } from '#main/agents/targets';
import type { Services } from '#main/services';
import { TaskStore } from '#main/workspace/task-store';
import { offeredEndpoints } from '#shared/a2a/choose-endpoint';
import { differencesOf } from '#shared/a2a/compare';
import { textOf } from '#shared/a2a/model';
import type { Comparison } from '#shared/api/tasks';
import { excerpt } from '#shared/format';
import { fail } from '#shared/problem';

interface CompareRequest {
  agentId: string;
  text: string;
  stream?: boolean;
  overrides?: Overrides;
}

/** Sends one message over every interface of an agent. Each send is an ordinary turn of one conversation. */
export class Comparisons {
  private readonly store: TaskStore;

  constructor(private readonly services: Services) {
    this.store = new TaskStore(services.context.workspace.db);
  }

  /** One at a time, so that no timing includes a wait for another. */
  async run({ agentId, text, stream, overrides }: CompareRequest, signal: AbortSignal): Promise<void> {
    const { demo, agents, chat, context } = this.services;
    await demo.ensureRunning(agentId);
    const { card, fetch } = agents.load(agentId);
    const endpoints = offeredEndpoints(card, fetch?.url);
    if (endpoints.length < 2) {
      fail(
        'unsupported',
        'The card offers fewer than two interfaces that can be called, so there is nothing to compare.',
      );
    }
    let conversationId: number | undefined;
    for (const endpoint of endpoints) {
      if (signal.aborted) return;
      const started = await chat.send({
        agentId,
        conversationId,
        // Each starts afresh, so that none remembers the one before it.
        draft: { parts: [{ kind: 'text', text }], taskId: '', contextId: '' },
        options: { stream },
        overrides: { ...overrides, endpoint },
      });
      conversationId = started.turn.conversationId;
      this.store.markComparison(conversationId, excerpt(`Compare: ${text}`, 80));
      context.changed('conversations', 'tasks');
      await chat.wait(started, signal);
    }
  }

  latest(agentId: string): Comparison | undefined {
    const conversationId = this.store.latestComparison(agentId);
    if (!conversationId) return undefined;
    const { chat, context } = this.services;
    const all = chat.turns(conversationId, undefined, -1).turns;
    // The user may have gone on with the conversation since.
    const asked = textOf(all[0]?.message.parts ?? []);
    const turns = all.filter(({ message }) => textOf(message.parts) === asked);
    const differences = differencesOf(turns);
    const rows = turns.map((turn, index) => {
      const send = context.workspace.traffic.list({ turnId: turn.id }, 0, -1).items.at(-1);
      // From the request, so that loading the gRPC libraries does not count against that binding.
      const totalMs = turn.endedAt && turn.endedAt - (send ?? turn).startedAt;
      return { turn, totalMs, firstByteMs: send?.timing.firstByte, differs: differences[index] ?? [] };
    });
    return { conversationId, rows };
  }
}
