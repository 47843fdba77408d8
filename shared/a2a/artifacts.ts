import { limits } from '../limits';
import { checkAnswerCount, weigh } from './answer-size';
import { type Artifact, type Part, textOf } from './model';
import { appendParts, type FrameRef, growParts, type Output, type ReplyPatch } from './reply';

/** A way in which a chunk departs from §4.2.2. */
export type ChunkFault = 'no-id' | 'no-first-chunk' | 'after-last' | 'repeats-whole' | 'repeats-whole-kept';

interface Slot {
  index: number;
  output: Output;
  chunks: number;
  textLength: number;
  bytes: number;
  /** It began as the specification says, so none of its chunks is ever second-guessed. */
  conforms: boolean;
  /** Parts that have come since, and are not in `output` yet. */
  added: Part[];
  /** Whether the hosts have `output`, so that the next patch need carry only what was added. */
  sent: boolean;
  /** The unbroken stretch of events in which it began. */
  stretch: number;
}

export const noFaults: ChunkFault[] = [];

function textLengthOf(parts: Part[]): number {
  let length = 0;
  for (const part of parts) if (part.kind === 'text') length += part.text.length;
  return length;
}

const partsOf = ({ output, added }: Slot) => appendParts(output.parts, added);
const otherParts = (parts: Part[]) => parts.filter((part) => part.kind !== 'text');

/** Whether `held` has all of `offered` already, as when a snapshot repeats what was streamed. */
function holdsAll(held: Part[], offered: Part[]): boolean {
  const others = new Set(otherParts(held).map((part) => JSON.stringify(part)));
  const text = textOf(held);
  const offeredText = textOf(offered);
  return (
    (text.startsWith(offeredText) || text.endsWith(offeredText)) &&
    otherParts(offered).every((part) => others.has(JSON.stringify(part)))
  );
}

/** What `parts` add to `start`, or all of them when they do not begin with it. */
function after(start: Part[], parts: Part[]): Part[] {
  if (!textOf(parts).startsWith(textOf(start))) return parts;
  let text = textLengthOf(start);
  let others = otherParts(start).length;
  return parts.flatMap((part): Part[] => {
    if (part.kind !== 'text') return others-- > 0 ? [] : [part];
    const rest = part.text.slice(text);
    text = Math.max(text - part.text.length, 0);
    return rest === '' ? [] : [{ ...part, text: rest }];
  });
}

/** Whether a snapshot has the last word on text that came after a break. One that is behind has not. */
function confirms(slot: Slot, offered: Part[], settled: boolean): boolean {
  const { unconfirmedFrom } = slot.output;
  if (unconfirmedFrom === undefined) return false;
  const text = textOf(partsOf(slot));
  const offeredText = textOf(offered);
  if (offered.length === 0 || !offeredText.startsWith(text.slice(0, unconfirmedFrom))) return false;
  return settled || !text.startsWith(offeredText);
}

/** Gives each artifact of a list its key: the id, which some agents repeat, or else the position. */
function keyMaker(): (id: string | undefined) => { key?: string; repeat: number } {
  const seen = new Map<string | undefined, number>();
  return (id) => {
    const repeat = seen.get(id) ?? 0;
    seen.set(id, repeat + 1);
    return { key: id !== undefined && repeat > 0 ? `${id}\n${repeat}` : id, repeat };
  };
}

/** Joins chunks and snapshots into outputs, and remembers what changed since the last patches. */
export class OutputList {
  private readonly slots: Slot[] = [];
  private readonly byKey = new Map<string, Slot>();
  private readonly changed = new Set<Slot>();
  private readonly earlier = new Map<string | undefined, Part[]>();
  private readonly unnamed: Slot[] = [];
  private stretch = 0;
  private wholeStretch: number | undefined;
  /** About what all the outputs take in memory. */
  bytes = 0;

  /** `earlier` holds what previous turns of the same task showed, which its snapshots will repeat. */
  constructor(earlier: Output[] = []) {
    for (const { source, id, parts, continues } of earlier) {
      const start = continues ? (this.earlier.get(id) ?? []) : [];
      if (source === 'artifact') this.earlier.set(id, [...start, ...parts]);
    }
  }

  get isEmpty(): boolean {
    return this.slots.length === 0;
  }

  /** Takes up outputs that have been shown already. */
  restore(outputs: Output[]): void {
    const keyOf = keyMaker();
    for (const output of outputs) {
      this.add(output, output.source === 'artifact' ? keyOf(output.id).key : undefined).sent = true;
    }
    this.changed.clear();
  }

  /** Chunks carry no position, so those that follow may skip or repeat some of what came before. */
  noteBreak(heardToEnd: boolean): void {
    // An artifact heard from its first chunk to the task's end needs no snapshot, and some are wrong: the
    // Python SDK's 0.3 server stores each chunk once more for every subscriber.
    this.wholeStretch = heardToEnd ? this.stretch : undefined;
    this.stretch++;
  }

  add(output: Output, key = output.id): Slot {
    checkAnswerCount(this.slots.length + 1, limits.answerOutputs, 'artifacts and messages');
    const slot: Slot = {
      index: this.slots.length,
      output,
      chunks: 1,
      textLength: 0,
      bytes: 0,
      conforms: true,
      added: [],
      sent: false,
      stretch: this.stretch,
    };
    this.slots.push(slot);
    if (output.source === 'artifact') {
      if (key === undefined) this.unnamed.push(slot);
      else this.byKey.set(key, slot);
    }
    this.replace(slot, output);
    return slot;
  }

  chunk(artifact: Artifact, append: boolean, lastChunk: boolean, from: FrameRef): ChunkFault[] {
    const { id } = artifact;
    const slot = id === undefined ? this.openUnnamed(append) : this.byKey.get(id);
    if (slot && append) return this.append(slot, artifact, lastChunk);

    const output: Output = { ...artifact, source: 'artifact', complete: lastChunk, from };
    if (slot) {
      this.replace(slot, output);
      slot.chunks = 1;
      slot.stretch = this.stretch;
      return noFaults;
    }
    if (append && this.earlier.has(id)) output.continues = true;
    if (append && this.stretch > 0) {
      // Its first chunk may have come while nobody listened, which is no fault of the agent.
      this.add({ ...output, unconfirmedFrom: 0 });
      return noFaults;
    }
    const orphan = append && !this.earlier.has(id);
    this.add(output).conforms = !orphan && id !== undefined;
    if (!orphan) return noFaults;
    return id === undefined ? ['no-id'] : ['no-first-chunk'];
  }

  /** A snapshot repeats earlier chunks, so it merges by id, or by position where there is none. */
  snapshot(artifacts: Artifact[], complete: boolean, from: FrameRef): void {
    const keyOf = keyMaker();
    for (const artifact of artifacts) {
      const { key, repeat } = keyOf(artifact.id);
      const slot = key === undefined ? this.unnamed[repeat] : this.byKey.get(key);
      if (slot?.output.complete && slot.stretch === this.wholeStretch) continue;
      const earlier = this.earlier.get(artifact.id);
      // After a break, an artifact that has grown since an earlier turn is taken to have been appended to.
      const mayContinue = slot ? slot.output.continues : this.stretch > 0;
      const parts = earlier && mayContinue ? after(earlier, artifact.parts) : artifact.parts;
      const shown = slot ? partsOf(slot) : earlier;
      const isHeld = shown && holdsAll(shown, slot ? parts : artifact.parts);
      if (isHeld && !(slot && confirms(slot, parts, complete))) continue;

      const output: Output = { ...artifact, parts, source: 'artifact', complete, from };
      if (parts !== artifact.parts) output.continues = true;
      if (slot) this.replace(slot, output);
      // A subscription's snapshot may be taken a moment before or after its chunks begin, so it anchors none.
      (slot ?? this.add(output, key)).stretch = 0;
    }
  }

  drain(): ReplyPatch[] {
    const patches = [...this.changed].map((slot): ReplyPatch => {
      const { index, added, sent } = slot;
      // Joined a piece at a time, text is a chain of small strings. Reading it makes the engine flatten it.
      for (const part of added) if (part.kind === 'text') part.text.charCodeAt(0);
      const output = { ...slot.output, parts: partsOf(slot) };
      Object.assign(slot, { output, added: [], sent: true });
      return sent
        ? { op: 'append', index, parts: added, complete: output.complete }
        : { op: 'output', index, output: { ...output } };
    });
    this.changed.clear();
    return patches;
  }

  private openUnnamed(append: boolean): Slot | undefined {
    const last = this.unnamed.at(-1);
    return append && last && !last.output.complete ? last : undefined;
  }

  private append(slot: Slot, artifact: Artifact, lastChunk: boolean): ChunkFault[] {
    const { output } = slot;
    let { parts } = artifact;
    let faults: ChunkFault[] = output.complete ? ['after-last'] : noFaults;
    if (slot.stretch !== this.stretch) {
      faults = noFaults;
      if (output.unconfirmedFrom === undefined) slot.sent = false;
      output.unconfirmedFrom ??= slot.textLength;
    }

    // Nexent's last chunk is the whole text again. A conforming agent may mean it: "ha", "ha".
    const mayRepeat = lastChunk && slot.textLength > 0 && textLengthOf(parts) === slot.textLength;
    if (mayRepeat && textOf(parts) === textOf(partsOf(slot))) {
      if (artifact.id === undefined || (!slot.conforms && slot.chunks > 1)) {
        parts = otherParts(parts);
        faults = [...faults, 'repeats-whole'];
      } else if (slot.chunks > 1) {
        faults = [...faults, 'repeats-whole-kept'];
      }
    }

    for (const part of parts) {
      const before = slot.added.length;
      const isJoined = growParts(slot.added, [part]).length === before;
      this.resize(slot, slot.bytes + weigh(isJoined && part.kind === 'text' ? part.text : part));
    }
    output.complete = lastChunk;
    slot.chunks++;
    slot.textLength += textLengthOf(parts);
    if (artifact.name && !output.name) {
      output.name = artifact.name;
      slot.sent = false;
    }
    this.changed.add(slot);
    return faults;
  }

  private resize(slot: Slot, bytes: number): void {
    this.bytes += bytes - slot.bytes;
    slot.bytes = bytes;
  }

  private replace(slot: Slot, output: Output): void {
    slot.output = { ...output, parts: growParts([], output.parts) };
    slot.textLength = textLengthOf(output.parts);
    this.resize(slot, weigh(slot.output));
    slot.added = [];
    slot.sent = false;
    this.changed.add(slot);
  }
}
