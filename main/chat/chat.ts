import type { A2AClient } from '#main/a2a/client';
import type { Agents } from '#main/agents/agents';
import type { AgentTarget, Overrides, Targets } from '#main/agents/targets';
import type { Context } from '#main/context';
import { checkSize } from '#main/files';
import { Redactor } from '#main/net/redactor';
import type { Position } from '#main/workspace/chat-store';
import { encodeRequest, supports } from '#shared/a2a/codecs/index';
import {
  isInterrupted,
  type Message,
  type Part,
  type SendOptions,
  type TaskState,
  textOf,
} from '#shared/a2a/model';
import { emptyReply } from '#shared/a2a/reply';
import type { Draft, FollowMode, Turn } from '#shared/api/chat';
import { excerpt } from '#shared/format';
import { limits } from '#shared/limits';
import { fail } from '#shared/problem';
import type { Following } from './follow';
import { interruption } from './outcome';
import { maskPushConfig, type PushChannel, pushSecrets } from './push';
import { foldFor, recoverTurn } from './replay';
import { type Ending, TurnRun } from './turn-run';
import { turnEvent } from './update';

export interface SendRequest {
  agentId: string;
  conversationId?: number;
  draft: Draft;
  options: SendOptions;
  overrides?: Overrides;
  /** Sends without waiting, and follows the task this way. */
  follow?: FollowMode;
  /** Where the deliveries come from, when following by push. */
  push?: PushChannel;
}

export interface Started {
  turn: Turn;
  /** Never rejects. */
  finished: Promise<Turn>;
}

function titleOf(parts: Part[]): string {
  const file = parts.find((part) => part.kind === 'file');
  return excerpt(textOf(parts), 80) || (file ? (file.name ?? 'File') : 'Data');
}

/** A reply continues a task that waits for it. After any other state only the context goes on (§3.4). */
function toMessage({ taskId, contextId, ...draft }: Draft, position: Position, target: AgentTarget): Message {
  const waiting = isInterrupted(position.state) ? position.taskId : undefined;
  // In 0.1 it is the client that opens a session.
  const opened = target.endpoint.version === '0.1' ? crypto.randomUUID() : undefined;
  return {
    messageId: crypto.randomUUID(),
    role: 'user',
    ...draft,
    taskId: (taskId ?? waiting) || undefined,
    contextId: (contextId ?? position.contextId ?? (taskId ? undefined : opened)) || undefined,
  };
}

/** Conversations, and the messages that are on their way. */
export class Chat {
  private readonly runs = new Map<number, { run: TurnRun; finished: Promise<Turn> }>();

  constructor(
    private readonly context: Context,
    private readonly client: A2AClient,
    private readonly agents: Agents,
    private readonly targets: Targets,
  ) {}

  get runningCount(): number {
    return this.runs.size;
  }

  /** Returns once the turn is written down. */
  async send(request: SendRequest): Promise<Started> {
    const { agentId, conversationId, draft, follow, push } = request;
    const follows = { conversationId, taskId: draft.taskId, contextId: draft.contextId };
    const resolved = await this.targets.of(agentId, { follows, ...request.overrides });
    const options: SendOptions = {
      ...request.options,
      targetAgentId: request.options.targetAgentId ?? resolved.targetAgentId,
      ...(follow && { stream: false, returnImmediately: true }),
    };
    if (push) options.pushConfig = push.config;
    const { workspace, now } = this.context;
    for (const part of draft.parts) {
      if (part.kind !== 'file') continue;
      checkSize(
        part.name ?? 'The file',
        Buffer.byteLength(part.base64 ?? '', 'base64'),
        limits.attachmentBytes,
      );
    }
    const target = {
      ...resolved,
      secrets: [...(resolved.secrets ?? []), ...pushSecrets(options.pushConfig)],
    };
    const message = toMessage(draft, conversationId ? workspace.chat.position(conversationId) : {}, target);
    const offersStream = target.card.capabilities.streaming && supports(target.endpoint, 'stream');
    const streams = options.stream ?? (offersStream && !options.returnImmediately);
    // What this protocol cannot carry is refused now, while the user still has the draft.
    encodeRequest(target.endpoint, { name: streams ? 'stream' : 'send', message, options });

    // From here on, what the task says belongs to this turn.
    const isSameTask = (each: Turn) => each.agentId === agentId && each.reply.taskId === message.taskId;
    if (message.taskId) await this.end('left', (each) => isSameTask(each) && each.following !== undefined);

    const shown = new Redactor(target.secrets).json(message);
    const turn = workspace.db.transaction(() =>
      workspace.chat.addTurn({
        conversationId:
          conversationId ?? workspace.chat.addConversation(agentId, titleOf(shown.parts), now()),
        agentId,
        message: shown,
        options: new Redactor(target.secrets).json({
          ...options,
          stream: streams,
          pushConfig: options.pushConfig && maskPushConfig(options.pushConfig),
        }),
        endpoint: target.shownEndpoint,
        startedAt: now(),
        reply: emptyReply,
        phase: 'running',
        findings: [],
        exchangeIds: [],
        revision: 0,
      }),
    );

    return this.start(turn, target, (run) =>
      run.send({ message, options }, streams, follow && { by: follow, push }),
    );
  }

  /** Takes up a turn that has ended, and asks after its task. The message is not sent again. */
  async resume(turnId: number, following: Following, overrides: Overrides = {}): Promise<Started> {
    const { chat } = this.context.workspace;
    const { agentId, endpoint } = this.turn(turnId);
    const resolved = await this.targets.of(agentId, {
      ...overrides,
      endpoint: overrides.endpoint ?? endpoint,
    });
    const secrets = [...(resolved.secrets ?? []), ...pushSecrets(following.push?.config)];
    await this.end('left', (each) => each.id === turnId && Boolean(each.following));

    const turn = this.turn(turnId);
    const taskId = turn.reply.taskId ?? turn.message.taskId;
    if (turn.phase === 'failed')
      fail('invalid-input', 'The agent never took this message, so it has no task.');
    if (taskId && chat.latestTurnOfTask(agentId, taskId)?.id !== turnId) {
      fail('invalid-input', 'This task went on in a later message.', 'Follow it from there.');
    }
    if (!chat.reopenTurn(turnId)) fail('invalid-input', 'This task is being followed already.');
    return this.start(turn, { ...resolved, secrets }, (run) => run.resume(following));
  }

  /** The user's word on a turn whose outcome the agent cannot give. `unsent` says that it never arrived. */
  async settle(turnId: number, outcome: TaskState | 'unsent'): Promise<void> {
    await this.end('left', ({ id }) => id === turnId);
    const before = this.turn(turnId);
    if (before.phase === 'running') fail('invalid-input', 'Another process is still following this task.');
    const verdict =
      outcome === 'unsent'
        ? ({
            phase: 'failed',
            settledAs: undefined,
            problem: { code: 'cancelled', message: 'You marked this message as never received.' },
          } as const)
        : ({ phase: 'settled', settledAs: outcome, problem: undefined } as const);
    const turn = { ...before, ...verdict, revision: before.revision + 1 };
    this.context.workspace.chat.saveTurn(turn);
    this.context.emit(turnEvent(turn, [], turn.exchangeIds.length));
    this.context.changed('turns', 'tasks');
  }

  turn(turnId: number): Turn {
    return this.runs.get(turnId)?.run.turn ?? this.context.workspace.chat.turn(turnId);
  }

  turns(
    conversationId: number,
    before: number | undefined,
    limit: number,
  ): { turns: Turn[]; earlier: number } {
    const page = this.context.workspace.chat.turns(conversationId, before ?? Number.MAX_SAFE_INTEGER, limit);
    return { ...page, turns: page.turns.map((turn) => this.runs.get(turn.id)?.run.turn ?? turn) };
  }

  async stop(turnId: number): Promise<void> {
    await this.end('stopped', ({ id }) => id === turnId);
  }

  /** Waits for the turn's end, and stops it if the signal comes first. */
  async wait({ turn, finished }: Started, signal: AbortSignal | undefined): Promise<Turn> {
    const stop = () => void this.stop(turn.id);
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    try {
      return await finished;
    } finally {
      signal?.removeEventListener('abort', stop);
    }
  }

  /** Stops listening to these turns, and leaves their tasks to the agents. */
  async interrupt(which: (turn: Turn) => boolean = () => true): Promise<void> {
    await this.end('interrupted', which);
  }

  rename(conversationId: number, title: string): void {
    this.context.workspace.chat.renameConversation(conversationId, title);
    this.context.changed('conversations');
  }

  async remove(conversationId: number): Promise<void> {
    await this.interrupt((turn) => turn.conversationId === conversationId);
    this.context.workspace.chat.removeConversation(conversationId);
    this.context.changed('conversations', 'traffic', 'app', 'tasks', 'push');
  }

  /** Settles whatever a killed process left running. */
  async recover(): Promise<void> {
    const { workspace } = this.context;
    workspace.traffic.closeAbandoned(interruption);
    for (const turn of workspace.chat.abandonedTurns()) {
      const recovered = await recoverTurn(workspace, turn);
      workspace.db.derive(() => workspace.chat.saveTurn(recovered));
    }
  }

  async end(reason: Ending, which: (turn: Turn) => boolean): Promise<void> {
    const chosen = [...this.runs.values()].filter(({ run }) => which(run.turn));
    for (const { run } of chosen) run.end(reason);
    await Promise.all(chosen.map(({ finished }) => finished));
  }

  private start(turn: Turn, target: AgentTarget, work: (run: TurnRun) => Promise<Turn>): Started {
    const run = new TurnRun(this.context, this.client, target, foldFor(this.context.workspace, turn), turn);
    const finished = work(run).then((ended) => this.finish(ended));
    this.runs.set(turn.id, { run, finished });
    this.context.changed('conversations', 'turns', 'tasks');
    return { turn, finished };
  }

  private finish(turn: Turn): Turn {
    this.runs.delete(turn.id);
    this.context.changed('conversations', 'turns', 'app');
    try {
      // A search that finds no task says nothing of the agent's health.
      if (turn.problem?.code !== 'not-found') this.agents.noteContact(turn.agentId, turn.problem);
    } catch {
      // A workspace that cannot be written is the turn's problem already.
    }
    return turn;
  }
}
