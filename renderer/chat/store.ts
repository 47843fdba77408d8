import { create } from 'zustand';
import { applyPatches } from '#shared/a2a/reply';
import type { Turn, TurnUpdate } from '#shared/api/chat';
import type { CallInput } from '#shared/api/index';
import { type Problem, toProblem } from '#shared/problem';
import { call, onEvent } from '../api/client';
import { onWorkspaceChange, showAgent, showConversation } from '../shell/navigation';
import type { WireRef } from '../ui/inspect';
import { report } from '../ui/toast';

interface Thread {
  /** Oldest first. */
  turnIds: number[];
  /** How many turns before these have not been read. */
  earlier: number;
  problem?: Problem;
}

interface Chat {
  threads: Record<number, Thread>;
  turns: Record<number, Turn>;
  /** The turn whose traffic shows. With none it is the last one. `reveal` scrolls to it. */
  selection?: { turnId: number; at?: WireRef; reveal?: boolean };
}

const start: Chat = { threads: {}, turns: {} };
/** An update crosses as JSON, which leaves out the fields that it clears. */
const unset = { problem: undefined, following: undefined, settledAs: undefined, endedAt: undefined };
const turnsPerPage = 30;
/** Drawing a stream more often than this only takes time from reading it. */
const drawEveryMs = 40;

export const useChat = create<Chat>(() => start);

let queued: TurnUpdate[] = [];
let readsUnderWay = 0;
let resting = false;

onWorkspaceChange(() => {
  queued = [];
  useChat.setState(start, true);
});

onEvent('turn', ({ update }) => {
  queued.push(update);
  if (resting) return;
  resting = true;
  queueMicrotask(drawThenRest);
});

function drawThenRest() {
  resting = queued.length > 0;
  if (!resting) return;
  applyQueued();
  setTimeout(drawThenRest, drawEveryMs);
}

/** An update that fits no turn at hand waits for the reads under way, and then has its turn read. */
function applyQueued() {
  const { threads, turns: before } = useChat.getState();
  const turns = { ...before };
  const misfits: TurnUpdate[] = [];
  for (const update of queued) {
    const { turnId, patches, exchanges, ...progress } = update;
    const turn = turns[turnId];
    if (turn && update.revision === turn.revision + 1) {
      const exchangeIds = turn.exchangeIds.slice(0, exchanges.from).concat(exchanges.ids);
      turns[turnId] = {
        ...turn,
        ...unset,
        ...progress,
        exchangeIds,
        reply: applyPatches(turn.reply, patches),
      };
    } else if (!turn || update.revision > turn.revision) {
      misfits.push(update);
    }
  }
  if (misfits.length < queued.length) useChat.setState({ turns });
  queued = readsUnderWay > 0 ? misfits : [];
  if (readsUnderWay > 0) return;
  const shown = misfits.filter(({ conversationId }) => threads[conversationId]);
  for (const turnId of new Set(shown.map((update) => update.turnId))) {
    report(readTurn(turnId));
  }
}

async function reading<Value>(read: () => Promise<Value>): Promise<Value> {
  readsUnderWay++;
  try {
    return await read();
  } finally {
    readsUnderWay--;
  }
}

function keep(conversationId: number, read: Turn[], change: Partial<Thread> = {}) {
  useChat.setState((state) => {
    const thread = state.threads[conversationId] ?? { turnIds: [], earlier: 0 };
    const turnIds = [...new Set([...thread.turnIds, ...read.map(({ id }) => id)])].sort((a, b) => a - b);
    const turns = { ...state.turns };
    for (const turn of read) {
      const known = turns[turn.id];
      // A turn that ended with the host has no newer revision to show for it.
      const isNewer =
        !known || turn.revision > known.revision || (known.phase === 'running' && turn.phase !== 'running');
      if (isNewer) turns[turn.id] = turn;
    }
    return { turns, threads: { ...state.threads, [conversationId]: { ...thread, ...change, turnIds } } };
  });
}

function keepTurn(turn: Turn): Turn {
  keep(turn.conversationId, [turn]);
  return turn;
}

function readTurn(turnId: number): Promise<Turn> {
  return reading(async () => keepTurn(await call('chat.turn', { turnId })));
}

/** Reads the latest turns, or those before a turn. */
export function readTurns(conversationId: number, before?: number) {
  return reading(async () => {
    try {
      const { turns, earlier } = await call('chat.turns', { conversationId, before, limit: turnsPerPage });
      // Parsing a very long answer and drawing it would be one long task together.
      await new Promise((resolve) => setTimeout(resolve));
      const known = useChat.getState().threads[conversationId];
      const hasOlder = known && (known.turnIds[0] ?? Infinity) < (turns[0]?.id ?? 0);
      keep(conversationId, turns, { earlier: hasOlder ? known.earlier : earlier, problem: undefined });
    } catch (error) {
      keep(conversationId, [], { problem: toProblem(error) });
    }
  });
}

export function startTurn(input: CallInput<'chat.send'>): Promise<Turn> {
  useChat.setState({ selection: undefined });
  return reading(async () => keepTurn(await call('chat.send', input)));
}

/** SQLite may give a deleted row's id to a new one. */
export function forgetConversation(conversationId: number) {
  useChat.setState(({ threads: { [conversationId]: _, ...threads }, turns }) => ({
    threads,
    turns: Object.fromEntries(
      Object.entries(turns).filter(([, turn]) => turn.conversationId !== conversationId),
    ),
  }));
}

export function forgetAgent(agentId: string) {
  const own = Object.values(useChat.getState().turns).filter((turn) => turn.agentId === agentId);
  for (const conversationId of new Set(own.map((turn) => turn.conversationId)))
    forgetConversation(conversationId);
}

export function runningTurn(
  { threads, turns }: Chat,
  conversationId: number | undefined,
): number | undefined {
  return threads[conversationId ?? 0]?.turnIds.findLast((id) => turns[id]?.phase === 'running');
}

/** Reads back as far as the turn, and scrolls to it. */
export async function revealTurn(conversationId: number, turnId: number) {
  await readTurns(conversationId);
  for (;;) {
    const thread = useChat.getState().threads[conversationId];
    if (!thread || thread.problem || thread.earlier === 0 || thread.turnIds.includes(turnId)) break;
    await readTurns(conversationId, thread.turnIds[0]);
  }
  useChat.setState({ selection: { turnId, reveal: true } });
}

/** Goes to a turn from anywhere in the window. */
export function openTurn({ agentId, conversationId, id }: Turn) {
  showConversation(agentId, conversationId);
  showAgent(agentId, 'chat');
  void revealTurn(conversationId, id);
}
