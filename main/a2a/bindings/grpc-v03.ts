import { LegacyA2AService } from '@a2a-js/sdk/compat/v0_3/server/grpc';
import { protoEnum } from '#shared/a2a/codecs/v1';
import { statesByNumber } from '#shared/a2a/read';
import { asArray, asObject, asString, isObject, type JsonObject } from '#shared/json';
import type { GrpcService } from './grpc-service';

/** The SDK has no ProtoJSON for 0.3. Its objects hold every default, and a oneof as `{$case, value}`. */

const roles = ['ROLE_UNSPECIFIED', 'ROLE_USER', 'ROLE_AGENT'];
const states = statesByNumber.map((state) =>
  protoEnum('TASK_STATE', state === 'canceled' ? 'cancelled' : state),
);
const jsonNames: Record<string, string> = { request: 'message', update: 'message', msg: 'message' };
const structs = ['metadata', 'params', 'header'];

function fieldToJson(name: string, value: unknown): unknown {
  if (typeof value === 'number' && name === 'role') return roles[value] ?? value;
  if (typeof value === 'number' && name === 'state') return states[value] ?? value;
  // The second `data` of a part is the user's own JSON.
  return structs.includes(name) || name === 'data' ? value : toJson(value);
}

function toJson(value: unknown): unknown {
  if (value instanceof Uint8Array) return Buffer.from(value).toString('base64');
  if (Array.isArray(value)) return value.map(toJson);
  if (!isObject(value)) return value;
  const json: JsonObject = {};
  for (const [name, field] of Object.entries(value)) {
    const chosen = structs.includes(name) ? undefined : asString(asObject(field)?.$case);
    if (chosen) json[jsonNames[chosen] ?? chosen] = fieldToJson(chosen, asObject(field)?.value);
    else if (Array.isArray(field) ? field.length > 0 : field)
      json[jsonNames[name] ?? name] = fieldToJson(name, field);
  }
  return json;
}

/** `json` over `defaults`, where a field that is undefined counts as absent. */
function filled(defaults: JsonObject, json: unknown): JsonObject {
  const given = Object.entries(asObject(json) ?? {}).filter(([, value]) => value !== undefined);
  return { ...defaults, ...Object.fromEntries(given) };
}

function partFromJson(json: unknown): JsonObject {
  const { text, file, data } = filled({}, json);
  if (text === undefined && !file && !data) return {};
  if (!isObject(file))
    return { part: data ? { $case: 'data', value: data } : { $case: 'text', value: text } };
  const content = file.fileWithUri
    ? { $case: 'fileWithUri', value: file.fileWithUri }
    : { $case: 'fileWithBytes', value: Buffer.from(asString(file.fileWithBytes) ?? '', 'base64') };
  return { part: { $case: 'file', value: { file: content, mimeType: file.mimeType ?? '' } } };
}

function messageFromJson(json: JsonObject): JsonObject {
  return {
    ...filled({ messageId: '', contextId: '', taskId: '', extensions: [] }, json),
    role: Math.max(roles.indexOf(String(json.role)), 0),
    content: asArray(json.content).map(partFromJson),
  };
}

function pushConfigFromJson(json: unknown): JsonObject | undefined {
  if (!isObject(json)) return undefined;
  const authentication = json.authentication && filled({ schemes: [], credentials: '' }, json.authentication);
  return { ...filled({ id: '', url: '', token: '' }, json), authentication };
}

function fromJson(params: JsonObject): JsonObject {
  const { message, configuration, config } = params;
  return {
    ...filled({ name: '', parent: '', configId: '', historyLength: 0, pageSize: 0, pageToken: '' }, params),
    request: isObject(message) ? messageFromJson(message) : undefined,
    configuration: isObject(configuration)
      ? {
          ...filled({ acceptedOutputModes: [], historyLength: 0, blocking: false }, configuration),
          pushNotification: pushConfigFromJson(configuration.pushNotification),
        }
      : undefined,
    config: isObject(config)
      ? { name: config.name ?? '', pushNotificationConfig: pushConfigFromJson(config.pushNotificationConfig) }
      : undefined,
  };
}

export const service: GrpcService = {
  methods: Object.values(LegacyA2AService),
  chunkTextPath: [4, 3, 5, 1],
  fromJson: (_method, params) => fromJson(params),
  toJson: (_method, _direction, message) => toJson(message),
};
