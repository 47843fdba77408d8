import { headerValue } from '../../headers';
import { asString, isObject } from '../../json';
import { reasonOfCode } from '../errors';
import { isAuthRefusal, type Refusal } from './refusal';
import {
  allVersions,
  anyProtocol,
  type JudgedCall,
  only10,
  pass,
  type ReplyRule,
  type Verdict,
} from './rule';

const domain = 'a2a-protocol.org';
const precondition = 'FAILED_PRECONDITION';

/** §5.4. A second value is that of 1.0.0, which is also "1.0" on the wire. */
const mappings = new Map<unknown, { http: number[]; grpc: string[] }>([
  ['TASK_NOT_FOUND', { http: [404], grpc: ['NOT_FOUND'] }],
  ['TASK_NOT_CANCELABLE', { http: [400, 409], grpc: [precondition] }],
  ['PUSH_NOTIFICATION_NOT_SUPPORTED', { http: [400], grpc: [precondition, 'UNIMPLEMENTED'] }],
  ['UNSUPPORTED_OPERATION', { http: [400], grpc: [precondition, 'UNIMPLEMENTED'] }],
  ['CONTENT_TYPE_NOT_SUPPORTED', { http: [400, 415], grpc: ['INVALID_ARGUMENT'] }],
  ['INVALID_AGENT_RESPONSE', { http: [500, 502], grpc: ['INTERNAL'] }],
  ['EXTENDED_AGENT_CARD_NOT_CONFIGURED', { http: [400], grpc: [precondition] }],
  ['EXTENSION_SUPPORT_REQUIRED', { http: [400], grpc: [precondition] }],
  ['VERSION_NOT_SUPPORTED', { http: [400], grpc: [precondition, 'UNIMPLEMENTED'] }],
]);

function judgeShape(refusal: Refusal, { endpoint: { binding, version } }: JudgedCall): Verdict {
  const { status, grpcStatus, error, nested, pointer, text } = refusal;
  if (isAuthRefusal(refusal)) return undefined;
  if (grpcStatus) return text ? pass : { message: 'The gRPC status has no message.' };
  const isRpc = binding === 'jsonrpc';
  // 0.3 gives HTTP+JSON no form for its errors, beyond a message.
  const hasForm = isRpc || version === '1.0';
  if (!error || (hasForm && !nested)) {
    const fix = hasForm ? 'Answer with {"error": {"code": …, "message": …}}.' : undefined;
    return { message: `The ${status ? `HTTP ${status} reply` : 'error'} holds no error object.`, fix };
  }
  if (!asString(hasForm ? error.message : (error.message ?? error.detail)))
    return { message: 'The error has no message.', pointer };
  if (!hasForm) return pass;
  if (!Number.isInteger(error.code))
    return { message: 'The error has no whole number as its code.', pointer };
  if (version !== '1.0') return pass;
  if (!isRpc && status && error.code !== status) {
    return { message: `The error's code is not the HTTP status, ${status}.`, pointer: `${pointer}/code` };
  }
  const key = isRpc ? 'data' : 'details';
  const details = error[key] ?? [];
  if (Array.isArray(details) && details.every((detail) => isObject(detail) && asString(detail['@type'])))
    return pass;
  return {
    message: `The error's ${key} is not a list of objects that each have @type.`,
    pointer: `${pointer}/${key}`,
  };
}

export const errorShape: ReplyRule = {
  id: 'error-shape',
  level: 'error',
  spec: '§3.3.2, §9.5, §11.6',
  versions: allVersions,
  summary:
    'An error has a code and a message. On 1.0 each detail has `@type`, and the HTTP+JSON `code` is the status.',
  needs: 'the agent answers with an error',
  watch: (call) => ({ refusal: (refusal) => judgeShape(refusal, call) }),
};

function judgeRpcCode({ error, info, pointer: at }: Refusal, { endpoint }: JudgedCall): Verdict {
  const code = error?.code;
  if (typeof code !== 'number' || !at) return undefined;
  const pointer = `${at}/code`;
  const reason = reasonOfCode(code, endpoint.version);
  if (mappings.has(info?.reason) && info?.reason !== reason) {
    return { message: `The code ${code} does not go with the reason ${info?.reason}.`, pointer };
  }
  if (reason || (code <= -32000 && code >= -32099)) return pass;
  const fix = 'Use a code of the specification, or one from -32000 to -32099.';
  if (code < -32099 && code >= -32768)
    return { message: `JSON-RPC reserves the code ${code}.`, pointer, fix };
  return {
    level: 'warning',
    message: `The code ${code} is outside the range for server errors.`,
    pointer,
    fix,
  };
}

function judgeStatus({ status, grpcStatus, info, pointer }: Refusal, { endpoint }: JudgedCall): Verdict {
  const mapping = mappings.get(info?.reason);
  const actual = grpcStatus ?? status;
  if (!mapping || !actual || endpoint.version !== '1.0') return undefined;
  const [current, older] = grpcStatus ? mapping.grpc : mapping.http;
  if (actual === current) return pass;
  const said = `${info?.reason} comes with the status ${actual}`;
  const fix = `Answer with ${current}.`;
  if (actual === older)
    return { level: 'info', message: `${said}, as in 1.0.0. 1.0.1 changed that.`, pointer, fix };
  return { message: `${said}.`, pointer, fix };
}

export const errorMapping: ReplyRule = {
  id: 'error-mapping',
  level: 'error',
  spec: '§5.4, §9.5',
  versions: allVersions,
  summary:
    'Code, status and reason agree and are in range. The 1.0.0 mapping is info, and a code of your own a warning.',
  needs: 'an error has a JSON-RPC code or an A2A reason',
  watch: (call) => ({
    refusal: (refusal) => (call.endpoint.binding === 'jsonrpc' ? judgeRpcCode : judgeStatus)(refusal, call),
  }),
};

/** Whether it is one of A2A's own errors, as far as that shows without its ErrorInfo. */
function isA2aError(
  { error, nested, status, grpcStatus }: Refusal,
  { endpoint, operation }: JudgedCall,
): boolean {
  if (endpoint.binding === 'jsonrpc') {
    return typeof error?.code === 'number' && mappings.has(reasonOfCode(error.code, '1.0'));
  }
  const name = grpcStatus ?? (nested ? error?.status : undefined);
  const namesTask =
    operation && ('taskId' in operation || ('message' in operation && operation.message.taskId));
  return (
    name === precondition ||
    (Boolean(namesTask) && (name === 'NOT_FOUND' || (status === 404 && nested === true)))
  );
}

export const errorInfo: ReplyRule = {
  id: 'error-info',
  level: 'error',
  spec: '§10.6, §11.6, §9.5',
  versions: only10,
  summary:
    "A2A's own errors carry `ErrorInfo` with the right reason and domain. On JSON-RPC this is a warning.",
  needs: "the agent answers with one of A2A's own errors",
  watch: (call) => ({
    refusal(refusal) {
      const { info, pointer } = refusal;
      const hasReason = mappings.has(info?.reason);
      if (!hasReason && !isA2aError(refusal, call)) return undefined;
      if (hasReason && info?.domain === domain) return pass;
      const flaw = hasReason ? `ErrorInfo's domain is not ${domain}` : "ErrorInfo's reason is none of A2A's";
      return {
        level: call.endpoint.binding === 'jsonrpc' ? 'warning' : 'error',
        message: info ? `The ${flaw}.` : 'The error has no ErrorInfo.',
        pointer,
        fix: `Add a google.rpc.ErrorInfo detail with a reason such as TASK_NOT_FOUND and the domain ${domain}.`,
      };
    },
  }),
};

const leaks: [what: string, pattern: RegExp][] = [
  [
    'a stack trace',
    /Traceback \(most recent call|\bat [^\n()]{1,200}\([^\n()]{1,300}:\d+\)|\.go:\d+ \+0x|\.cs:line \d/,
  ],
  // Our own credentials are asterisks by now.
  [
    'a credential',
    /\*{8}|\bBearer [\w.~+/-]{20}|\beyJ[\w-]{10,500}\.eyJ|\bsk-[\w-]{20}|:\/\/[^\s/:@]{1,99}:[^\s/@]{1,99}@/,
  ],
];
const searchedLength = 65_536;

export const errorLeak: ReplyRule = {
  id: 'error-leak',
  level: 'info',
  spec: '§13.4',
  versions: anyProtocol,
  summary: 'Errors show no stack trace or credential.',
  needs: 'the agent answers with an error',
  watch: () => ({
    refusal: ({ text, pointer }) =>
      leaks
        .filter(([, pattern]) => pattern.test(text.slice(0, searchedLength)))
        .map(([what]) => ({
          message: `The error seems to show ${what}.`,
          pointer,
          fix: 'Keep it out of the reply.',
        })),
  }),
};

const authWords =
  /\bunauthori[sz]ed\b|\bunauthenticated\b|\bauthentication (is )?(required|failed)|\b(invalid|missing) (api.?key|credentials|(bearer|access) token)/i;

export const authChallenge: ReplyRule = {
  id: 'auth-challenge',
  level: 'warning',
  spec: '§3.3.2, §7.4; 0.3§4.4',
  versions: allVersions,
  summary: 'A refusal is 401 with a challenge, 403 or the gRPC equivalent, and the card declares a scheme.',
  needs: 'the agent refuses the credentials, or their absence',
  watch: ({ endpoint, declaresAuth }, progress) => ({
    refusal(refusal) {
      if (!isAuthRefusal(refusal)) {
        // 0.1 has error codes for this.
        if (endpoint.version === '0.1' || !authWords.test(refusal.text.slice(0, searchedLength)))
          return undefined;
        return {
          message: 'The error reads like refused credentials, but its status does not say so.',
          pointer: refusal.pointer,
          fix: 'Answer 401 or 403, or on gRPC UNAUTHENTICATED or PERMISSION_DENIED.',
        };
      }
      const lacksChallenge =
        refusal.status === 401 && !headerValue(progress.head?.headers ?? [], 'www-authenticate');
      const faults = [
        lacksChallenge && { message: 'The 401 has no WWW-Authenticate header to name the scheme.' },
        declaresAuth === false && {
          message: 'The agent wants credentials, but its card declares no security scheme.',
          fix: 'Declare the scheme in securitySchemes, and require it.',
        },
      ];
      return faults.filter((fault) => fault !== false);
    },
  }),
};
