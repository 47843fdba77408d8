import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { isObject, parseJson } from '../json';
import { checkBreadth, checkDepth } from '../json-limits';
import { limits } from '../limits';

/** One JSON value from the agent: a body, the data of an SSE event, or a decoded gRPC message. */
export interface Payload {
  /** Absent when it does not decode. */
  json?: unknown;
  /** What it was decoded from. Empty on gRPC. */
  text: string;
  /** The SSE event's name. */
  event?: string;
  /** No blank line followed it: the stream ended inside this event. */
  unterminated?: true;
}

function decode(text: string, event?: string): Payload {
  checkBreadth('The agent sent', text);
  const json = parseJson(text);
  if (json === undefined) return { text, event };
  // A level takes two characters, which spares the walk for nearly every chunk.
  if (text.length > 2 * limits.jsonDepth) checkDepth('The agent sent', json);
  return { json, text, event };
}

let parsed: EventSourceMessage[] = [];
const parser = createParser({ onEvent: (message) => parsed.push(message) });

function parseEvents(text: string): EventSourceMessage[] {
  parsed = [];
  const body = text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
  // The added blank line flushes a last event that lacks one, and settles a final CR.
  parser.feed(body.endsWith('\n\n') ? body : `${body}\n\n`);
  return parsed;
}

/** JSON values on lines of their own, if that is what all of the text is. */
function decodeLines(text: string): Payload[] | undefined {
  const lines = text.split(/[\r\n]+/).filter((line) => line.trim() !== '');
  if (lines.length === 0 || !lines.every((line) => /^\s*\{.*\}\s*$/s.test(line))) return undefined;
  const payloads = lines.map((line) => decode(line));
  return payloads.every(({ json }) => json !== undefined) ? payloads : undefined;
}

function decodeEvents(events: EventSourceMessage[]): Payload[] {
  const [only] = events;
  return only && events.length === 1 ? decodeEvent(only) : events.flatMap(decodeEvent);
}

function decodeEvent({ data, event }: EventSourceMessage): Payload[] {
  if (data === '') return [];
  const payload = decode(data, event);
  // With no blank line between them, several events read as one.
  return payload.json === undefined ? (decodeLines(data) ?? [payload]) : [payload];
}

/** The payloads of one SSE frame. A comment has none, and plain JSON sent as a stream still counts. */
export function ssePayloads(frame: string): Payload[] {
  const events = parseEvents(frame);
  if (events.length === 0) return /^\s*[{[]/.test(frame) ? bodyPayloads(frame) : [];
  const payloads = decodeEvents(events);
  const last = payloads.at(-1);
  if (last && !frame.endsWith('\n\n') && !/[\r\n]\r\n?$/.test(frame.slice(-3))) last.unterminated = true;
  return payloads;
}

/** The payloads of a plain body. Agents mislabel streams, so one that is not JSON is tried as a stream. */
export function bodyPayloads(text: string): Payload[] {
  if (text.trim() === '') return [];
  const payload = decode(text);
  if (payload.json !== undefined) return [payload];
  const events = parseEvents(text);
  return events.length > 0 ? decodeEvents(events) : (decodeLines(text) ?? [payload]);
}

/** A payload is an error or a result, inside a JSON-RPC envelope or bare. The id is for the rules to judge. */
export function unwrap({ json, event }: Payload): { error: unknown } | { result: unknown } {
  if (!isObject(json)) return event === 'error' ? { error: json } : { result: json };
  // Servers that always write both members leave an empty result beside a real error.
  if ('jsonrpc' in json && isObject(json.error) && json.error.code) return { error: json };
  if (json.result !== undefined && json.result !== null && json.status === undefined)
    return { result: json.result };
  const isTask = isObject(json.status);
  if (event === 'error' || (json.error && !isTask)) return { error: json };
  return { result: 'jsonrpc' in json ? json.result : json };
}
