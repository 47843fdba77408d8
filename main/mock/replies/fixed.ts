import type { Part } from '#shared/a2a/model';
import type { FixedReply } from '#shared/api/mocks';
import { valueAt } from '#shared/card/pointer';
import { isObject } from '#shared/json';
import type { Turn } from '../turn';
import { toSdkPart, toSdkState } from './parts';

const placeholder = /\{\{\s*(input|files|port|data(?:\.[^\s.{}]+)*)\s*\}\}/g;
const onlyPlaceholder = new RegExp(`^${placeholder.source}$`);

/** Fills placeholders from one message. What it puts in is never looked at again. */
class Template {
  readonly #values: object;

  constructor({ text, attachments }: Turn, port: number) {
    const files = attachments.filter(({ content }) => content?.$case !== 'data');
    this.#values = {
      input: text,
      data: attachments.find(({ content }) => content?.$case === 'data')?.content?.value,
      files: files.map(({ filename, mediaType }) => filename || mediaType).join(', '),
      port,
    };
  }

  text(text: string): string {
    return text.replace(placeholder, (_match, name) => {
      const value = this.#value(name);
      return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
    });
  }

  /** A string that is one placeholder and no more takes that value's type. */
  json(json: unknown): unknown {
    if (Array.isArray(json)) return json.map((item) => this.json(item));
    if (isObject(json))
      return Object.fromEntries(Object.entries(json).map(([key, item]) => [key, this.json(item)]));
    if (typeof json !== 'string') return json;
    const name = onlyPlaceholder.exec(json)?.[1];
    return name ? (this.#value(name) ?? null) : this.text(json);
  }

  #value(name: string): unknown {
    const value = valueAt(this.#values, name.split('.'));
    return typeof value === 'function' ? undefined : value;
  }
}

function partsOf({ text, data, files = [] }: FixedReply, template: Template): Part[] {
  const parts: Part[] = text ? [{ kind: 'text', text: template.text(text) }] : [];
  if (data !== undefined)
    parts.push({ kind: 'data', data: template.json(data), mediaType: 'application/json' });
  for (const { text: content, ...file } of files) {
    const base64 =
      content === undefined ? file.base64 : Buffer.from(template.text(content)).toString('base64');
    parts.push({ kind: 'file', ...file, base64 });
  }
  return parts;
}

export function findReply(replies: FixedReply[], turn: Turn): FixedReply | undefined {
  const text = turn.text.toLowerCase();
  return replies.find(({ when = '' }) => text.includes(when.trim().toLowerCase()));
}

export async function giveReply(reply: FixedReply, turn: Turn, port: number): Promise<void> {
  const { state = 'completed', workMs, attachInput } = reply;
  const own = partsOf(reply, new Template(turn, port)).map(toSdkPart);
  const parts = attachInput ? [...own, ...turn.attachments] : own;
  turn.working();
  if (workMs) await turn.wait(workMs);
  if (state === 'completed' && parts.length > 0) await turn.answer('Reply', [parts]);
  else turn.enter(toSdkState(state), parts);
}
