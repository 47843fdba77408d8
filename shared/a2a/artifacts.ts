import { type Artifact, type Part, textOf } from './model';
import { appendParts, type FrameRef, growParts, type Output, type ReplyPatch } from './reply';

/** A way in which a chunk departs from §4.2.2. */
export type ChunkFault = 'no-id' | 'no-first-chunk' | 'after-last' | 'repeats-whole' | 'repeats-whole-kept';

interface Slot {
  index: number;
  output: Output;
  chunks: number;
  textLength: number;
  /** It began as the specification says, so none of its chunks is ever second-guessed. */
  conforms: boolean;
  /** Parts that have come since, and are not in `output` yet. */
  added: Part[];
  /** Whether the hosts have `output`, so that the next patch need carry only what was added. */
  sent: boolean;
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

/** Joins chunks and snapshots into outputs, and remembers what changed since the last patches. */
export class OutputList {
  private readonly slots: Slot[] = [];
  private readonly byKey = new Map<string, Slot>();
  private readonly changed = new Set<Slot>();
  private readonly earlier = new Map<string | undefined, Output>();
  private readonly unnamed: Slot[] = [];

  /** `earlier` holds what previous turns of the same task showed, which its snapshots will repeat. */
  constructor(earlier: Output[] = []) {
    for (const output of earlier) if (output.source === 'artifact') this.earlier.set(output.id, output);
  }

  get isEmpty(): boolean {
    return this.slots.length === 0;
  }

  /** Takes up outputs that have been shown already. */
  restore(outputs: Output[]): void {
    for (const output of outputs) this.add(output).sent = true;
    this.changed.clear();
  }

  add(output: Output, key = output.id): Slot {
    const slot: Slot = {
      index: this.slots.length,
      output,
      chunks: 1,
      textLength: 0,
      conforms: true,
      added: [],
      sent: false,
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
      return noFaults;
    }
    const orphan = append && !this.earlier.has(id);
    this.add(output).conforms = !orphan && id !== undefined;
    if (!orphan) return noFaults;
    return id === undefined ? ['no-id'] : ['no-first-chunk'];
  }

  /** A snapshot repeats earlier chunks, so it merges by id, or by position where there is none. */
  snapshot(artifacts: Artifact[], complete: boolean, from: FrameRef): void {
    const seen = new Map<string | undefined, number>();
    for (const artifact of artifacts) {
      const { id, parts } = artifact;
      const repeat = seen.get(id) ?? 0;
      seen.set(id, repeat + 1);
      const key = id !== undefined && repeat > 0 ? `${id}\n${repeat}` : id;
      const slot = key === undefined ? this.unnamed[repeat] : this.byKey.get(key);
      const output: Output = { ...artifact, source: 'artifact', complete, from };
      const shown = slot ? partsOf(slot) : this.earlier.get(id)?.parts;
      if (shown && holdsAll(shown, parts)) continue;
      if (slot) this.replace(slot, output);
      else this.add(output, key);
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

    growParts(slot.added, parts);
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

  private replace(slot: Slot, output: Output): void {
    slot.output = { ...output, parts: growParts([], output.parts) };
    slot.textLength = textLengthOf(output.parts);
    slot.added = [];
    slot.sent = false;
    this.changed.add(slot);
  }
}
