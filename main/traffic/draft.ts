import { loadBinding } from '#main/a2a/bindings/index';
import { newTraceId } from '#main/a2a/client';
import { bodyPayloads } from '#shared/a2a/payload';
import type { Exchange, HeaderList, RequestDraft } from '#shared/api/traffic';
import { excerpt } from '#shared/format';
import { checkHeaders } from '#shared/headers';
import { asObject, asString, isObject } from '#shared/json';
import { fail, messageOf } from '#shared/problem';
import { parseAddress } from '#shared/url';
import { headerLines, type RepeatableRequest } from './request';

export interface EditedRequest {
  label: string;
  method: string;
  url: URL;
  headers: HeaderList;
  body: Buffer;
}

export function toDraft({ method, url, headers, body, text }: RepeatableRequest): RequestDraft {
  // A trace of its own tells the resend from the original in the agent's logs.
  const lines = headerLines(headers).replace(/^(traceparent: 00-)[\da-f]{32}/im, `$1${newTraceId()}`);
  // An editor would turn a CR into a line feed.
  const isText = text !== undefined && !text.includes('\r');
  return {
    method,
    url,
    headers: lines,
    body: isText ? text : body.toString('base64'),
    encoding: isText ? 'text' : 'base64',
  };
}

function readHeaders(text: string): HeaderList {
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (line.trim() === '') return [];
    const colon = line.indexOf(':');
    if (colon < 0)
      fail('invalid-input', `Line ${index + 1} of the headers has no colon.`, 'Write Name: value.');
    return Object.entries(checkHeaders({ [line.slice(0, colon)]: line.slice(colon + 1) }));
  });
}

function readBase64(text: string): Buffer {
  if (/[^\w+/=\s-]/.test(text))
    fail('invalid-input', 'The body is not base64.', 'Correct it, or send it as text.');
  return Buffer.from(text, 'base64');
}

const jsonIn = (text: string) => bodyPayloads(text)[0]?.json;
const grpcMethodOf = ({ pathname }: URL) => pathname.split('/').at(-1) ?? '';

async function toProtobuf(text: string, url: URL, { purpose }: Exchange): Promise<Buffer> {
  const hint = 'To send bytes that are no valid message, give the body as base64.';
  const params = jsonIn(text);
  if (!isObject(params)) fail('invalid-input', 'A gRPC message must be a JSON object to be encoded.', hint);
  const version = purpose.protocol?.version ?? '1.0';
  const binding = await loadBinding({ binding: 'grpc', version });
  try {
    // gRPC goes by the method's name, and never reads the operation.
    const call = {
      url,
      version,
      method: grpcMethodOf(url),
      params,
      operation: { name: 'extendedCard' },
    } as const;
    return binding.write(call).body ?? Buffer.alloc(0);
  } catch (error) {
    return fail('invalid-input', `The message cannot be encoded: ${messageOf(error)}`, hint);
  }
}

/** The name of the method that is now being called, which decides how the reply is judged. */
function labelOf({ purpose, request }: Exchange, method: string, url: URL, body: Buffer): string {
  if (method === 'GRPC') return grpcMethodOf(url);
  if (purpose.protocol?.binding === 'jsonrpc') {
    return excerpt(asString(asObject(jsonIn(body.toString()))?.method) ?? method, 60);
  }
  const route = (path: string) => path.replace(/\/(tasks|pushNotificationConfigs)\/[^/:]+/g, '/$1/');
  const isSameRoute =
    method === request.method && route(url.pathname) === route(new URL(request.url).pathname);
  return isSameRoute ? purpose.label : method;
}

/** Checks only what it takes to put the request on the wire. The body may be anything. */
export async function readDraft(draft: RequestDraft, original: Exchange): Promise<EditedRequest> {
  const method = draft.method.trim().toUpperCase();
  if (!/^[A-Z-]+$/.test(method))
    fail('invalid-input', 'The method is not one word.', 'Type one such as POST.');
  if ((method === 'GRPC') !== (original.request.method === 'GRPC')) {
    fail(
      'invalid-input',
      'A resend cannot switch between gRPC and HTTP.',
      'Start from an exchange of the other kind.',
    );
  }
  const url =
    parseAddress(draft.url) ?? fail('invalid-input', 'The URL is not a web address.', 'Use http or https.');
  if (url.username || url.password) {
    fail('invalid-input', 'The URL cannot hold a user name or a password.', 'Give an Authorization header.');
  }
  let body: Buffer = Buffer.from(draft.body);
  if (draft.encoding === 'base64') body = readBase64(draft.body);
  else if (method === 'GRPC') body = await toProtobuf(draft.body, url, original);
  return {
    label: labelOf(original, method, url, body),
    method,
    url,
    headers: readHeaders(draft.headers),
    body,
  };
}
