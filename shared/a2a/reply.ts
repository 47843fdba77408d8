import type { JsonObject } from '../json';
import { type Artifact, type Part, type TaskState, type TextPart, textOf } from './model';

/** The bytes behind something: a frame, counted from 0, of a recorded exchange. */
export interface FrameRef {
  exchangeId?: number;
  frame: number;
}

/**
 * An artifact or a message of the agent. Adjacent text parts are one run of text, joined with no
 * separator. A long run stays in pieces, so that appending to it never copies the whole.
 */
export interface Output extends Artifact {
  source: 'artifact' | 'message' | 'status';
  /** False while more chunks are expected. */
  complete: boolean;
  from: FrameRef;
  /** It carries on an artifact that an earlier turn of the task began. */
  continues?: boolean;
  /** Text past this length came after a break, so it may have a gap or a repeat until a snapshot confirms it. */
  unconfirmedFrom?: number;
}

export interface StateChange {
  state: TaskState;
  /** When it arrived, in milliseconds since the epoch. */
  at: number;
  /** When the agent says that it happened. */
  timestamp?: string;
}

/** What the agent said while it worked. */
export interface ProgressNote {
  state: TaskState;
  parts: Part[];
  from: FrameRef;
}

export interface ReplyStatus {
  /** Absent until the agent has said anything. A direct message counts as `completed`. */
  state?: TaskState;
  taskId?: string;
  contextId?: string;
  metadata?: JsonObject;
  /** The message that came with the state that the task has settled in. */
  closing?: Output;
  timeline: StateChange[];
}

/** All that the agent has answered to one message. */
export interface Reply extends ReplyStatus {
  outputs: Output[];
  /** The latest notes. The traffic has all `progressCount` of them. */
  progress: ProgressNote[];
  progressCount: number;
}

export type ReplyPatch =
  | { op: 'status'; status: ReplyStatus }
  | { op: 'progress'; notes: ProgressNote[]; count: number }
  | { op: 'output'; index: number; output: Output }
  | { op: 'append'; index: number; parts: Part[]; complete: boolean };

export const emptyReply: Reply = { timeline: [], outputs: [], progress: [], progressCount: 0 };

export const keptProgressNotes = 100;
const textPieceLength = 16_384;

function isSameRun(a: TextPart, b: TextPart): boolean {
  if (a.mediaType !== b.mediaType) return false;
  return a.metadata === b.metadata || JSON.stringify(a.metadata) === JSON.stringify(b.metadata);
}

/** Adds copies of the parts, merging text into pieces of bounded length. The last of `parts` may change. */
export function growParts(parts: Part[], added: Part[]): Part[] {
  for (const part of added) {
    const last = parts[parts.length - 1];
    const fits = last?.kind === 'text' && last.text.length < textPieceLength;
    if (fits && part.kind === 'text' && isSameRun(last, part)) last.text += part.text;
    else parts.push({ ...part });
  }
  return parts;
}

/** The same as a new list, which shares all but the last of `parts`. */
export function appendParts(parts: Part[], added: Part[]): Part[] {
  return [...parts.slice(0, -1), ...growParts(growParts([], parts.slice(-1)), added)];
}

/** A new reply with the patches applied. Whatever they leave alone keeps its identity. */
export function applyPatches(reply: Reply, patches: ReplyPatch[]): Reply {
  let next = { ...reply, outputs: [...reply.outputs] };
  for (const patch of patches) {
    if (patch.op === 'status') {
      next = { ...next, closing: undefined, ...patch.status };
    } else if (patch.op === 'progress') {
      next.progress = [...next.progress, ...patch.notes].slice(-keptProgressNotes);
      next.progressCount = patch.count;
    } else if (patch.op === 'output') {
      next.outputs[patch.index] = patch.output;
    } else {
      const output = next.outputs[patch.index];
      if (!output) continue;
      const parts = appendParts(output.parts, patch.parts);
      next.outputs[patch.index] = { ...output, parts, complete: patch.complete };
    }
  }
  return next;
}

/**
 * The answer proper. The closing message belongs to it, unless the task completed and has text of its
 * own: then that message is a remark such as "Done", or a second copy.
 */
export function answerOf({ outputs, closing, state }: Reply): Output[] {
  if (!closing) return outputs;
  const hasText = outputs.some(({ parts }) => parts.some((part) => part.kind === 'text' && part.text !== ''));
  const isRemark = state === 'completed' && hasText && closing.parts.every((part) => part.kind === 'text');
  return isRemark ? outputs : [...outputs, closing];
}

export const outputSeparator = '\n\n';

export function answerText(reply: Reply): string {
  return answerOf(reply)
    .map((output) => textOf(output.parts))
    .filter((text) => text !== '')
    .join(outputSeparator);
}

export function isUnconfirmed({ outputs }: Reply): boolean {
  return outputs.some(({ unconfirmedFrom }) => unconfirmedFrom !== undefined);
}

export const unconfirmedWarning =
  'Part of this answer came after a break, and the agent has not confirmed it. It may have a gap or a repeat.';
