import type { HeaderList } from '../../api/traffic';
import { excerpt } from '../../format';
import { headerValue } from '../../headers';
import { isObject } from '../../json';
import { operationTraits } from '../operation';
import { anyProtocol, type Fault, pass, type ReplyRule } from './rule';

const eventStream = 'text/event-stream';

function mediaTypeOf(headers: HeaderList = []): string {
  return (headerValue(headers, 'content-type') ?? '').replace(/;.*/, '').trim().toLowerCase();
}

const isJsonType = (type: string) => type === 'application/json' || type === 'application/a2a+json';

export const contentType: ReplyRule = {
  id: 'content-type',
  level: 'error',
  spec: '§9.1, §9.4.2, §11.1, §11.7',
  versions: anyProtocol,
  summary: 'Replies are JSON, and streams `text/event-stream`. On HTTP+JSON 1.0, `application/json` is info.',
  needs: 'an HTTP call succeeds with a body',
  watch({ endpoint, operation }, progress) {
    if (endpoint.binding === 'grpc' || !operation) return undefined;
    const { streams } = operationTraits[operation.name];
    const wantsA2aType = endpoint.binding === 'http+json' && endpoint.version === '1.0';
    const json = wantsA2aType ? 'application/a2a+json' : 'application/json';
    return {
      payload() {
        // What is wrong with an HTTP error page is for error-shape to say.
        if (progress.payloads > 0 || (progress.head?.status ?? 0) >= 300) return undefined;
        const type = mediaTypeOf(progress.head?.headers);
        // A stream may be refused in plain JSON.
        if (streams ? type === eventStream || (progress.refused && isJsonType(type)) : type === json)
          return pass;
        const expected = streams ? eventStream : json;
        const fix = `Send Content-Type: ${expected}.`;
        if (!streams && wantsA2aType && isJsonType(type)) {
          return {
            level: 'info',
            message: `The reply is ${type}, as 1.0.0 asked. 1.0.1 prefers ${json}.`,
            fix,
          };
        }
        const found = type ? `is ${excerpt(type, 60)}` : 'has no content type';
        return { message: `The reply ${found}, where ${expected} is due.`, fix };
      },
    };
  },
};

export const bodyDecodes: ReplyRule = {
  id: 'body-decodes',
  level: 'error',
  spec: '§9.1, §10.1, §11.4',
  versions: anyProtocol,
  summary: 'Each body and event is valid JSON or protobuf. `[DONE]` is not.',
  needs: 'a call succeeds with a body',
  watch: ({ endpoint }, progress) => ({
    payload({ json, text, unterminated }) {
      if (json !== undefined) return pass;
      if (endpoint.binding === 'grpc') {
        return { message: "A message is not valid protobuf for this method's response." };
      }
      const type = mediaTypeOf(progress.head?.headers);
      const claimsJson = isJsonType(type) || type === eventStream;
      if (!claimsJson || unterminated || progress.refused) return undefined;
      if (text.trim() === '[DONE]') {
        return {
          message: 'The stream has a [DONE] event, which is not JSON.',
          fix: 'End a stream by closing it.',
        };
      }
      return {
        message: `${type === eventStream ? 'An event' : 'The body'} is not valid JSON.`,
        fix:
          type === eventStream
            ? 'Send one JSON value in each event, and keep-alives as comments.'
            : undefined,
      };
    },
  }),
};

export const rpcEnvelope: ReplyRule = {
  id: 'rpc-envelope',
  level: 'error',
  spec: '§9.3, §9.4.2; 0.3§6.11',
  versions: anyProtocol,
  summary: '`jsonrpc` is `2.0`, `id` matches in value and type, and there is a result or an error, not both.',
  needs: 'a JSON-RPC call gets JSON',
  watch({ endpoint, operation, requestId }, progress) {
    const isPlainGet = operation?.name === 'extendedCard' && endpoint.version === '0.2';
    if (endpoint.binding !== 'jsonrpc' || isPlainGet) return undefined;
    return {
      payload({ json }) {
        // An edited request may have been a batch.
        if (json === undefined || (!operation && Array.isArray(json))) return undefined;
        if (
          !isObject(json) ||
          !('jsonrpc' in json || 'result' in json || ('error' in json && 'id' in json))
        ) {
          if ((progress.head?.status ?? 0) >= 300) return undefined;
          return {
            message: 'The reply has no JSON-RPC envelope.',
            pointer: '',
            fix: 'Wrap each reply and event: {"jsonrpc": "2.0", "id": …, "result": …}.',
          };
        }
        const faults: Fault[] = [];
        if (json.jsonrpc !== '2.0') faults.push({ message: 'jsonrpc is not "2.0".', pointer: '/jsonrpc' });
        // A server that could not read the request answers with a null id.
        const isUnread = json.id === null && 'error' in json;
        if (requestId !== undefined && json.id !== requestId && !isUnread) {
          const hasOtherType = typeof json.id !== 'object' && String(json.id) === String(requestId);
          faults.push({
            message: hasOtherType
              ? "The id has another type than the request's."
              : "The id is not the request's.",
            pointer: '/id',
            fix: "Copy the request's id unchanged into the reply and into every event.",
          });
        }
        if ('result' in json && 'error' in json) {
          faults.push({
            message: 'The reply has both result and error.',
            pointer: '/error',
            fix: 'Leave out the one that is not used, even when it is null.',
          });
        } else if (!('result' in json || 'error' in json)) {
          faults.push({ message: 'The reply has neither result nor error.', pointer: '' });
        }
        return faults;
      },
    };
  },
};
