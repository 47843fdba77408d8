/** What is still open where a block starts. */
interface Open {
  /** The marker of a code fence. */
  fence?: string;
  /** The first two lines of a table. */
  tableHead?: string;
}

/** A stretch of an answer that is parsed and laid out on its own. */
export interface Block extends Open {
  text: string;
}

/** A block ends at the first paragraph break past this length… */
const preferredLength = 3000;
/** …and at this one wherever it can. */
export const longestBlock = 6000;

const fenceLine = /^[ \t]*(`{3,}(?=[^`]*$)|~{3,})(.*)$/;
const tableRule = /^(?=.*\|)(?=.*-)[-|: \t]+$/;

function openAfter(line: string, previous: string, open: Open): Open {
  const [, marker, info] = fenceLine.exec(line) ?? [];
  if (open.fence) return marker?.startsWith(open.fence) && !info ? {} : open;
  if (marker) return { fence: marker };
  if (line === '') return {};
  return !open.tableHead && previous.includes('|') && tableRule.test(line)
    ? { tableHead: `${previous}\n${line}` }
    : open;
}

/** Where the block at the start of `text` ends, and what is open there. Absent if it may go on. */
function findEnd(text: string, open: Open): { end: number; open: Open } | undefined {
  let start = 0;
  let previous = '';
  for (let stop = text.indexOf('\n'); stop >= 0; stop = text.indexOf('\n', start)) {
    const line = text.slice(start, stop).trimEnd();
    open = openAfter(line, previous, open);
    previous = line;
    start = stop + 1;
    // An indented line continues a list item, and would be read as code on its own.
    const breaks = start >= preferredLength && !open.fence && line === '' && /\S/.test(text.charAt(start));
    if (breaks) return { end: start, open };
  }
  if (text.length < longestBlock) return undefined;
  if (start >= preferredLength) return { end: start, open };
  const afterSpace = text.lastIndexOf(' ') + 1;
  if (afterSpace >= preferredLength) return { end: afterSpace, open };
  return { end: /[\ud800-\udbff]$/.test(text) ? text.length - 1 : text.length, open };
}

/** The block as Markdown that stands alone. */
export function sourceOf({ text, fence, tableHead }: Block): string {
  const opening = fence ?? tableHead;
  return opening ? `${opening}\n${text}` : text;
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
    let { text, ...open } = this.#tail;
    text += added;
    while (text.length >= preferredLength) {
      const found = findEnd(text.slice(0, longestBlock), open);
      if (!found) break;
      this.#sealed.push({ text: text.slice(0, found.end), ...open });
      text = text.slice(found.end);
      open = found.open;
    }
    this.#tail = { text, ...open };
  }
}
