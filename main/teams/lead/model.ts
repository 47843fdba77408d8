import type { Net } from '#main/net/net';
import type { Lead } from '#shared/api/teams';
import { excerpt } from '#shared/format';
import { asArray, asObject, asString, type JsonObject } from '#shared/json';
import { parseObject } from '#shared/json-limits';
import { limits } from '#shared/limits';
import { Failure, type Problem } from '#shared/problem';
import type { Step, ToolCall } from '#shared/team';

const replyLimit = { bytes: 1024 * 1024, of: "a model's reply" };
const endpointHint = 'Check the endpoint, which often ends in /v1, and the name of the model.';

export interface Question {
  lead: Lead;
  key?: string;
  body: JsonObject;
  traceparent: string;
  signal: AbortSignal;
}

/** People give the host alone, the API's base, or the whole address. */
function completionsUrl(address: string): URL {
  const url = new URL(address);
  const path = url.pathname.replace(/\/+$/, '') || '/v1';
  url.pathname = path.endsWith('/chat/completions') ? path : `${path}/chat/completions`;
  return url;
}

function readCall(json: unknown): ToolCall {
  const call = asObject(json);
  const { name, arguments: given } = asObject(call?.function) ?? {};
  return {
    id: asString(call?.id) ?? '',
    name: asString(name) ?? '',
    // Some servers give the arguments as an object.
    arguments: typeof given === 'string' ? given : JSON.stringify(given ?? {}),
  };
}

function refusalOf(status: number, text: string): Problem {
  const { error } = parseObject(text) ?? {};
  const reason = excerpt(asString(asObject(error)?.message) ?? asString(error) ?? text, 300);
  const message = `The model's endpoint answered with HTTP ${status}. ${reason}`.trim();
  if (status === 401 || status === 403)
    return { code: 'http-status', message, hint: 'Edit the team, and enter a key that it accepts.' };
  return { code: 'http-status', message, hint: status === 404 ? endpointHint : undefined };
}

/** One chat completion. It may cost money, so it goes out once. */
export async function complete(
  net: Net,
  { lead, key, body, traceparent, signal }: Question,
): Promise<Pick<Step, 'text' | 'calls' | 'exchangeId'>> {
  const url = completionsUrl(lead.url);
  const response = await net.read({
    purpose: { label: 'Chat completion' },
    method: 'POST',
    url: url.href,
    headers: [
      ['Content-Type', 'application/json'],
      ['traceparent', traceparent],
    ],
    body: Buffer.from(JSON.stringify({ model: lead.model, ...body })),
    credentials: key ? { origin: url.origin, headers: [['Authorization', `Bearer ${key}`]] } : undefined,
    secrets: key ? [key] : [],
    kind: 'write',
    timeout: { ms: limits.silenceTimeoutMs, of: 'whole' },
    limit: replyLimit,
    signal,
  });
  const { status, exchangeId } = response;
  const raw = new TextDecoder().decode(response.body);
  const failure = (problem: Problem) => new Failure({ ...problem, exchangeId });
  if (status >= 300) throw failure(refusalOf(status, raw));

  const choice = asObject(asArray(parseObject(raw)?.choices)[0]);
  const { content, tool_calls: toolCalls } = asObject(choice?.message) ?? {};
  const pieces = asArray(content).map((piece) => asString(asObject(piece)?.text) ?? '');
  const text = asString(content) ?? pieces.join('');
  const calls = asArray(toolCalls).map(readCall);
  if (!choice) {
    const message = `The model's endpoint gave no chat completion: ${excerpt(raw) || 'its reply is empty.'}`;
    throw failure({ code: 'bad-reply', message, hint: endpointHint });
  }
  if (calls.length === 0 && choice.finish_reason === 'length')
    throw failure({
      code: 'cut-short',
      message: 'The model ran out of tokens before its answer was complete.',
    });
  if (calls.length === 0 && text.trim() === '')
    throw failure({ code: 'bad-reply', message: 'The model gave neither an answer nor a tool call.' });
  return { text, calls, exchangeId };
}
