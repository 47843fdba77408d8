import { headerValue } from '#shared/headers';
import { fail } from '#shared/problem';
import { masked, type RepeatableRequest } from './request';

/** Linux takes 128 KiB in one argument. */
const longestArgument = 100_000;
/** A terminal acts on these when they are pasted. */
const controlCharacter = /[^\P{Cc}\n]/u;

const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** The prefix keeps a header that an agent named from reaching any other variable of the user's shell. */
const variable = (name: string) => `"\${A2A_${name.toUpperCase().replace(/[^A-Z0-9]/g, '_')}:?}"`;

/** One shell word, with a variable wherever a secret stood. */
function word(text: string, nameAfter: (before: string) => string): string {
  const pieces = text.replace(/\p{Cc}/gu, ' ').split(masked);
  const last = pieces.pop();
  const start = pieces.map((piece) => quote(piece) + variable(nameAfter(piece))).join('');
  return start + (last ? quote(last) : '');
}

function headerOptions({ headers }: RepeatableRequest, empty: string): string[] {
  // To curl, a header that starts with @ is the name of a file to send.
  return headers
    .filter(([name]) => !name.startsWith('@'))
    .map(([name, value]) => `-H ${word(value ? `${name}: ${value}` : name + empty, () => name)}`);
}

const lines = (parts: (string | false)[]) => parts.filter(Boolean).join(' \\\n  ');

function curl(request: RepeatableRequest): string {
  const { method, url, headers, body, text } = request;
  const isInline = text !== undefined && body.length <= longestArgument && !controlCharacter.test(text);
  const address = word(url, (before) => /[?&]([^?&=]+)=$/.exec(before)?.[1] ?? 'secret');
  const command = lines([
    `curl --no-buffer --globoff -X ${word(method, () => 'method')} --url ${address}`,
    ...headerOptions(request, ';'),
    body.length > 0 && headerValue(headers, 'content-type') === undefined && "-H 'Content-Type:'",
    body.length > 0 && (isInline ? `--data-raw ${quote(text)}` : '--data-binary @-'),
  ]);
  return isInline ? command : `printf %s '${body.toString('base64')}' | base64 -d | ${command}`;
}

/** Few agents offer reflection. Each option is one word, since zsh does not split an expansion. */
const protoOptions = `\${A2A_PROTO_DIR:+"-import-path=$A2A_PROTO_DIR"} \${A2A_PROTO_DIR:+-proto=a2a.proto}`;

function grpcurl(request: RepeatableRequest): string {
  const { protocol, hostname, port, pathname } = new URL(request.url);
  const secure = protocol === 'https:';
  if (request.text === undefined) {
    fail(
      'unsupported',
      'grpcurl sends only valid messages, and this one does not decode.',
      'Use Edit and resend.',
    );
  }
  const escaped = request.text.replace(/[\x7f-\x9f]/g, (each) => `\\u00${each.charCodeAt(0).toString(16)}`);
  const isInline = Buffer.byteLength(escaped) <= longestArgument;
  const command = lines([
    secure ? 'grpcurl' : 'grpcurl -plaintext',
    protoOptions,
    ...headerOptions(request, ':'),
    isInline ? `-d ${quote(escaped)}` : '-d @',
    `-- ${quote(`${hostname}:${port || (secure ? 443 : 80)}`)} ${quote(pathname.slice(1))}`,
  ]);
  return isInline ? command : `printf %s ${quote(escaped)} | ${command}`;
}

/** A command for a POSIX shell that makes the request again. */
export function toCommand(request: RepeatableRequest): string {
  return request.method === 'GRPC' ? grpcurl(request) : curl(request);
}
