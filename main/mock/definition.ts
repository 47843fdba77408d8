import { z } from 'zod';
import { checkSize } from '#main/files';
import { type MockSettings, mockSettings } from '#shared/api/mocks';
import { parseCard } from '#shared/card/parse';
import { isObject, type JsonObject } from '#shared/json';
import { limits } from '#shared/limits';
import type { RecordedTurn } from '#shared/mock';
import { fail } from '#shared/problem';
import type { Respond } from './turn';

/** All that a mock is made from. */
export interface MockDefinition {
  settings: MockSettings;
  card: JsonObject;
  recording?: RecordedTurn[];
  /** Answers what no fixed reply does, in place of the echo. */
  respond?: Respond;
}

function checked<Schema extends z.ZodType>(schema: Schema, json: unknown, source: string): z.infer<Schema> {
  const { data, error } = schema.safeParse(json);
  const [issue] = error?.issues ?? [];
  if (!issue) return data as z.infer<Schema>;
  const place = issue.path.length > 0 ? ` at ${z.core.toDotPath(issue.path)}` : '';
  return fail('invalid-input', `${source} cannot be used${place}: ${issue.message}.`);
}

export function checkSettings(json: JsonObject): MockSettings {
  const settings = checked(mockSettings, { replies: [], faults: {}, ...json }, 'The settings');
  const { nacos } = settings;
  if (nacos && !nacos.register && !nacos.config?.trim()) {
    fail('invalid-input', 'The mock has nothing to do in Nacos.', 'Register it, or name a config.');
  }
  return settings;
}

/** `source` names the text in a message. */
export function readObject(text: string, source: string): JsonObject {
  checkSize(source, Buffer.byteLength(text), limits.cardBytes);
  const parsed = parseCard(text);
  return parsed.ok ? parsed.json : fail('invalid-input', `${source} cannot be read. ${parsed.message}`);
}

const script = z
  .strictObject({
    card: z.record(z.string(), z.unknown()),
    ...mockSettings.pick({ replies: true, faults: true }).shape,
  })
  .partial();
export type Script = z.infer<typeof script>;

/** Reads `{card, replies, faults}`, each of them optional, or a bare card. Files and Nacos configs hold these. */
export function readScript(text: string, source: string): Script {
  const json = readObject(text, source);
  const isBareCard = 'name' in json && !isObject(json.card) && !('replies' in json);
  return isBareCard ? { card: json } : checked(script, json, source);
}
