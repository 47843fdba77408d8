import { RequestMalformedError } from '@a2a-js/sdk/errors';
import { z } from 'zod';
import { nestsDeeperThan } from '#shared/json';
import { limits } from '#shared/limits';

// One schema serves 1.0 and both JSON shapes of 0.3, since no field has different types among them.
// Null counts as absent and unknown fields are ignored (§5.7).

const text = z.string().nullish();
const texts = z.array(z.string()).nullish();
const flag = z.boolean().nullish();
const metadata = z.object({}).nullish();
const base64 = z
  .string()
  .regex(/^[\w+/-]*={0,2}$/, 'Expected base64')
  .nullish();
/** ProtoJSON may write a number as a string. */
const whole = z.union([z.int(), z.string().regex(/^-?\d+$/)], 'Expected a whole number').nullish();

const file = z.object({ bytes: base64, fileWithBytes: base64, uri: text, name: text, mimeType: text });

const part = z
  .object({
    text,
    raw: base64,
    url: text,
    file: file.nullish(),
    data: z.unknown().optional(),
    filename: text,
    mediaType: text,
    metadata,
    kind: text,
  })
  .refine((fields) => {
    const held = (['text', 'raw', 'url', 'file', 'data'] as const).filter((name) => fields[name] != null);
    return held.length === 1 && (!fields.kind || fields.kind === held[0]);
  }, 'A part holds exactly one of text, a file or data');

const message = z.object({
  messageId: text,
  taskId: text,
  contextId: text,
  parts: z.array(part).nullish(),
  content: z.array(part).nullish(),
  referenceTaskIds: texts,
  extensions: texts,
  metadata,
});

const params = z.object({
  id: text,
  taskId: text,
  contextId: text,
  message: message.nullish(),
  configuration: z
    .object({ acceptedOutputModes: texts, historyLength: whole, blocking: flag, returnImmediately: flag })
    .nullish(),
  historyLength: whole,
  pageSize: whole,
  pageToken: text,
  statusTimestampAfter: z.iso.datetime({ offset: true }).nullish(),
  includeArtifacts: flag,
  metadata,
});

/** The SDK's decoders coerce whatever they get: 5 becomes "5", and broken base64 becomes other bytes. */
export function checkJsonTypes(json: unknown): void {
  if (nestsDeeperThan(json, limits.jsonDepth)) {
    throw new RequestMalformedError(`The request nests deeper than ${limits.jsonDepth} levels.`);
  }
  const issue = params.safeParse(json).error?.issues[0];
  if (issue)
    throw new RequestMalformedError(`${z.core.toDotPath(issue.path) || 'params'}: ${issue.message}.`);
}
