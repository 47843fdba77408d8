import { asString, type JsonObject } from '../json';
import { field } from './spelling';

/** Fields that little but an Agent Card has. */
const tellingFields = [
  'skills',
  'supportedInterfaces',
  'defaultInputModes',
  'defaultOutputModes',
  'preferredTransport',
  'additionalInterfaces',
];
/** Fields that health replies, API indexes and MCP manifests have too. */
const commonFields = ['url', 'endpoints', 'capabilities', 'protocolVersion', 'securitySchemes'];

/** Tells a card, even a faulty one, from the other JSON that a server answers with. */
export function cardLikeness(json: JsonObject): 'card' | 'maybe' | 'no' {
  if ('jsonrpc' in json && ('result' in json || 'error' in json || 'method' in json)) return 'no';
  const count = (names: string[]) => names.filter((name) => field(json, name) !== undefined).length;
  const telling = count(tellingFields);
  const common = count(commonFields);
  const named = asString(json.name) ? 1 : 0;
  if (telling > 0) return telling + common + named > 1 ? 'card' : 'maybe';
  if (json.error || json.errors) return 'no';
  if (named && (json.url || json.endpoints) && (json.capabilities || field(json, 'protocolVersion')))
    return 'card';
  return named || common > 1 ? 'maybe' : 'no';
}
