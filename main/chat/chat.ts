import type { A2AClient } from '#main/a2a/client';
import type { Agents } from '#main/agents/agents';
import type { AgentTarget, Overrides, Targets } from '#main/agents/targets';
import type { Context } from '#main/context';
import { checkSize } from '#main/files';
import { mask, Redactor } from '#main/net/redactor';
import type { Position } from '#main/workspace/chat-store';
import { encodeRequest, supports } from '#shared/a2a/codecs/index';
import { isInterrupted, type Message, type Part, type SendOptions, textOf } from '#shared/a2a/model';
import { emptyReply } from '#shared/a2a/reply';
import type { Draft, Turn } from '#shared/api/chat';
import { excerpt } from '#shared/format';
import { limits } from '#shared/limits';
import { interruption } from './outcome';
import { foldFor, recoverTurn } from './replay';
import { TurnRun } from './turn-run';

export interface SendRequest {
  agentId: string;
  conversationId?: number;
  draft: Draft;
  options: SendOptions;
  overrides?: Overrides;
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

function pushSecrets({ pushConfig }: SendOptions): string[] {
  return [pushConfig?.token, pushConfig?.authentication?.credentials].filter((value) => value !== undefined);
}

function withoutPushSecrets(options: SendOptions): SendOptions {
  if (!options.pushConfig) return options;
  const { token, authentication, ...rest } = options.pushConfig;
  const masked = authentication && { ...authentication, credentials: authentication.credentials && mask };
  return { ...options, pushConfig: { ...rest, token: token && mask, authentication: masked } };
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

  /** Returns once the turn is written down. `finished` never rejects. */
  async send(request: SendRequest): Promise<{ turn: Turn; finished: Promise<Turn> }> {
    const { agentId, conversationId, draft, options } = request;
    const { workspace, now } = this.context;
    for (const part of draft.parts) {
      if (part.kind !== 'file') continue;
      checkSize(
        part.name ?? 'The file',
        Buffer.byteLength(part.base64 ?? '', 'base64'),
        limits.attachmentBytes,
      );
    }
    const resolved = await this.targets.of(agentId, request.overrides);
    const target = { ...resolved, secrets: [...(resolved.secrets ?? []), ...pushSecrets(options)] };
    const message = toMessage(draft, conversationId ? workspace.chat.position(conversationId) : {}, target);
    const offersStream = target.card.capabilities.streaming && supports(target.endpoint, 'stream');
    const streams = options.stream ?? (offersStream && !options.returnImmediately);
    // What this protocol cannot carry is refused now, while the user still has the draft.
    encodeRequest(target.endpoint, { name: streams ? 'stream' : 'send', message, options });

    const shown = new Redactor(target.secrets).json(message);
    const turn = workspace.db.transaction(() =>
      workspace.chat.addTurn({
        conversationId:
          conversationId ?? workspace.chat.addConversation(agentId, titleOf(shown.parts), now()),
        agentId,
        message: shown,
        options: new Redactor(target.secrets).json(withoutPushSecrets({ ...options, stream: streams })),
        endpoint: target.shownEndpoint,
        startedAt: now(),
        reply: emptyReply,
        phase: 'running',
        findings: [],
        exchangeIds: [],
        revision: 0,
      }),
    );

    const run = new TurnRun(this.context, this.client, target, foldFor(workspace, turn), turn);
    const finished = run.run({ message, options }, streams).then((ended) => this.finish(ended));
    this.runs.set(turn.id, { run, finished });
    this.context.changed('conversations', 'turns');
    return { turn, finished };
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
    this.context.changed('conversations', 'traffic', 'app');
  }

  /** Settles whatever a killed process left running. */
  async recover(): Promise<void> {
    const { workspace } = this.context;
    workspace.traffic.closeAbandoned(interruption);
    for (const turn of workspace.chat.abandonedTurns())
      workspace.chat.saveTurn(await recoverTurn(workspace, turn));
  }

  private async end(reason: 'stopped' | 'interrupted', which: (turn: Turn) => boolean): Promise<void> {
    const chosen = [...this.runs.values()].filter(({ run }) => which(run.turn));
    for (const { run } of chosen) run.end(reason);
    await Promise.all(chosen.map(({ finished }) => finished));
  }

  private finish(turn: Turn): Turn {
    this.runs.delete(turn.id);
    this.context.changed('conversations', 'turns', 'app');
    try {
      this.agents.noteContact(turn.agentId, turn.problem);
    } catch {
      // A workspace that cannot be written is the turn's problem already.
    }
    return turn;
  }
}
