/** A stretch of an answer that is parsed and laid out on its own. */
export interface Block {
  text: string;
  /** The line that opened the code fence in which this block starts. */
  fence?: string;
}

/** A block ends at the first paragraph break past this length… */
const preferredLength = 3000;
/** …and at this one wherever it can. */
export const longestBlock = 6000;

const fenceLine = /^([ \t]*)(`{3,}(?=[^`]*$)|~{3,})(.*)$/;

/** The fence that is open after a line. */
function fenceAfter(line: string, open: string | undefined): string | undefined {
  const [, , marker, info] = fenceLine.exec(line.trimEnd()) ?? [];
  if (!marker) return open;
  if (!open) return marker;
  return marker.startsWith(open) && !info ? undefined : open;
}

/** Where the block at the start of `text` ends, and the fence that is open there. Absent if it may go on. */
function findEnd(text: string, fence: string | undefined): { end: number; fence?: string } | undefined {
  let start = 0;
  for (let stop = text.indexOf('\n'); stop >= 0; stop = text.indexOf('\n', start)) {
    const line = text.slice(start, stop);
    fence = fenceAfter(line, fence);
    start = stop + 1;
    // An indented line continues a list item, and would be read as code on its own.
    const breaks = start >= preferredLength && !fence && line.trim() === '' && /\S/.test(text.charAt(start));
    if (breaks) return { end: start };
  }
  if (text.length < longestBlock) return undefined;
  if (start >= preferredLength) return { end: start, fence };
  const afterSpace = text.lastIndexOf(' ') + 1;
  if (afterSpace >= preferredLength) return { end: afterSpace, fence };
  return { end: /[\ud800-\udbff]$/.test(text) ? text.length - 1 : text.length, fence };
}

/** Splits a growing text into bounded blocks. The work depends on what was added, not on the whole. */
export class BlockSplitter {
  #pieces: string[] = [];
  #sealed: Block[] = [];
  #tail: Block = { text: '' };

  /** `pieces` are the whole text so far. Sealed blocks keep their identity from call to call. */
  split(pieces: string[]): Block[] {
    if (!this.#isContinuedBy(pieces)) {
      this.#pieces = [];
      this.#sealed = [];
      this.#tail = { text: '' };
    }
    const last = Math.max(this.#pieces.length - 1, 0);
    const seen = this.#pieces[last]?.length ?? 0;
    for (let index = last; index < pieces.length; index++) {
      this.#append(pieces[index]?.slice(index === last ? seen : 0) ?? '');
    }
    this.#pieces = pieces;
    return this.#tail.text === '' ? [...this.#sealed] : [...this.#sealed, this.#tail];
  }

  #isContinuedBy(pieces: string[]): boolean {
    const last = this.#pieces.length - 1;
    return this.#pieces.every((piece, index) =>
      index === last ? pieces[index]?.startsWith(piece) : pieces[index] === piece,
    );
  }

  #append(added: string) {
    if (added === '') return;
    let { text, fence } = this.#tail;
    text += added;
    while (text.length >= preferredLength) {
      const found = findEnd(text.slice(0, longestBlock), fence);
      if (!found) break;
      this.#sealed.push({ text: text.slice(0, found.end), fence });
      text = text.slice(found.end);
      fence = found.fence;
    }
    this.#tail = { text, fence };
  }
}
