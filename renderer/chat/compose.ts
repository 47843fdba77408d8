import type { FilePart, Part, PushConfig, SendOptions } from '#shared/a2a/model';
import type { Draft, FollowMode } from '#shared/api/chat';
import { fail } from '#shared/problem';
import { readJson, readJsonObject } from '../ui/json-text';

/** What goes into one message. */
export interface Content {
  text: string;
  files: FilePart[];
  /** The JSON of a data part, while its editor is open. */
  data?: string;
}

export const noContent: Content = { text: '', files: [] };

/** The send options as they are typed. They stay from one message to the next. */
export const defaultOptions = {
  returnImmediately: false,
  follow: '' as FollowMode | '',
  acceptedOutputModes: '',
  historyLength: '',
  taskId: '',
  contextId: '',
  omitIds: false,
  referenceTaskIds: '',
  extensions: '',
  metadata: '',
  requestMetadata: '',
  pushUrl: '',
  pushId: '',
  pushToken: '',
  pushScheme: '',
  pushCredentials: '',
  targetAgentId: '',
};

export type OptionsForm = typeof defaultOptions;

export function countChanged(form: OptionsForm): number {
  return Object.values(form).filter(Boolean).length;
}

export function hasContent({ text, files, data }: Content): boolean {
  return text.trim() !== '' || files.length > 0 || Boolean(data?.trim());
}

export function readList(text: string): string[] | undefined {
  const items = text.split(/[\s,，]+/).filter(Boolean);
  return items.length > 0 ? items : undefined;
}

const optional = (text: string) => text.trim() || undefined;

function readHistoryLength(text: string): number | undefined {
  if (text.trim() === '') return undefined;
  if (!/^\d{1,9}$/.test(text.trim()))
    fail(
      'invalid-input',
      'The history length must be a whole number, 0 or more.',
      'Correct it under Options.',
    );
  return Number(text);
}

function readPushConfig(form: OptionsForm): PushConfig | undefined {
  const [url, id, token, scheme, credentials] = [
    form.pushUrl,
    form.pushId,
    form.pushToken,
    form.pushScheme,
    form.pushCredentials,
  ].map(optional);
  if (credentials && !scheme)
    fail('invalid-input', 'The push credentials have no scheme.', 'Give one, such as Bearer, under Options.');
  if (url) return { url, id, token, authentication: scheme ? { scheme, credentials } : undefined };
  if (id || token || scheme)
    fail(
      'invalid-input',
      'The push notification has no URL.',
      'Give one under Options, or clear its other fields.',
    );
  return undefined;
}

/** The text goes exactly as it was typed. */
export function compose(
  { text, files, data }: Content,
  form: OptionsForm,
): { draft: Draft; options: SendOptions; follow?: FollowMode } {
  const parts: Part[] = text.trim() === '' ? [...files] : [{ kind: 'text', text }, ...files];
  if (data?.trim()) parts.push({ kind: 'data', data: readJson(data, 'The data part') });
  const unsetId = form.omitIds ? '' : undefined;
  const follow = (form.returnImmediately && form.follow) || undefined;
  if (follow === 'push' && form.pushUrl.trim())
    fail(
      'invalid-input',
      'A message carries one push config, and following by push needs it.',
      'Under Options, clear the webhook URL or follow another way.',
    );
  return {
    follow,
    draft: {
      parts,
      taskId: optional(form.taskId) ?? unsetId,
      contextId: optional(form.contextId) ?? unsetId,
      referenceTaskIds: readList(form.referenceTaskIds),
      extensions: readList(form.extensions),
      metadata: readJsonObject(form.metadata, 'The metadata'),
    },
    options: {
      returnImmediately: form.returnImmediately || undefined,
      acceptedOutputModes: readList(form.acceptedOutputModes),
      historyLength: readHistoryLength(form.historyLength),
      pushConfig: readPushConfig(form),
      metadata: readJsonObject(form.requestMetadata, 'The request metadata'),
      targetAgentId: optional(form.targetAgentId),
    },
  };
}
