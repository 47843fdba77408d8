import { type Part, textOf } from '#shared/a2a/model';
import { answerOf, type Output, outputSeparator, type Reply, type ReplyPatch } from '#shared/a2a/reply';
import { excerpt, formatBytes } from '#shared/format';
import { print, tell } from './output';

function describeFile(part: Extract<Part, { kind: 'file' }>): string {
  const size = part.base64 === undefined ? undefined : formatBytes(Buffer.byteLength(part.base64, 'base64'));
  return `[file: ${[part.name, part.mediaType, size, part.url].filter(Boolean).join(', ')}]`;
}

function render(parts: Part[]): string {
  const rendered = parts.map((part) => {
    if (part.kind === 'text') return part.text;
    return `\n${part.kind === 'file' ? describeFile(part) : JSON.stringify(part.data, null, 2)}\n`;
  });
  return rendered.join('');
}

interface Queued {
  /** They share their text with the reply, so that a long answer is not held twice. */
  parts: Part[];
  printedLength: number;
  waiting: string;
  complete: boolean;
  /** It went on after a break, and the agent has not confirmed it yet. */
  unconfirmed?: boolean;
}

/** Prints an answer as it comes. Artifacts may interleave, so each waits until the one before it is whole. */
export class AnswerPrinter {
  private readonly outputs: Queued[] = [];
  private current = 0;
  private lastWritten: Queued | undefined;
  private atLineStart = true;

  /** What is printed cannot be taken back, so text that came after a break waits, unless `eager`. */
  constructor(private readonly eager = false) {}

  apply(patches: ReplyPatch[]): void {
    for (const patch of patches) {
      if (patch.op === 'progress') {
        for (const note of patch.notes) this.aside(`[${note.state}] ${excerpt(textOf(note.parts), 200)}`);
      } else if (patch.op === 'output') {
        this.replace(patch.index, patch.output);
      } else if (patch.op === 'append') {
        const output = this.outputs[patch.index];
        if (!output) continue;
        for (const part of patch.parts) output.parts.push(part);
        output.waiting += render(patch.parts);
        output.complete = patch.complete;
      }
    }
    for (let output = this.outputs[this.current]; output; output = this.outputs[++this.current]) {
      if (output.unconfirmed && !this.eager) break;
      this.write(output);
      if (!output.complete) break;
    }
  }

  finish(reply: Reply): void {
    for (const output of this.outputs) this.write(output);
    const { closing } = reply;
    if (closing && answerOf(reply).includes(closing)) {
      this.write({ parts: closing.parts, printedLength: 0, waiting: render(closing.parts), complete: true });
    }
    if (!this.atLineStart) print('\n');
    this.atLineStart = true;
    if (closing && !answerOf(reply).includes(closing))
      this.aside(`[${reply.state}] ${excerpt(textOf(closing.parts), 200)}`);
  }

  /** What is printed cannot be taken back, so a replacement that does not extend it follows it whole. */
  private replace(index: number, { parts, complete, unconfirmedFrom }: Output): void {
    const text = render(parts);
    const next = { parts: [...parts], complete, unconfirmed: unconfirmedFrom !== undefined };
    const output = this.outputs[index];
    this.outputs[index] =
      output && text.startsWith(render(output.parts).slice(0, output.printedLength))
        ? Object.assign(output, next, { waiting: text.slice(output.printedLength) })
        : { ...next, printedLength: 0, waiting: text };
  }

  private write(output: Queued): void {
    if (output.waiting === '') return;
    const follows = this.lastWritten !== undefined && this.lastWritten !== output;
    print((follows ? outputSeparator : '') + output.waiting);
    this.atLineStart = output.waiting.endsWith('\n');
    this.lastWritten = output;
    output.printedLength += output.waiting.length;
    output.waiting = '';
  }

  /** On a terminal, both streams share the line. */
  private aside(line: string): void {
    tell(this.atLineStart || !process.stdout.isTTY ? line : `\n${line}`);
  }
}
