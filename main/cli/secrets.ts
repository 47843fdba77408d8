import { readFileWithin } from '#main/files';
import { checkHeaders } from '#shared/headers';
import { fail } from '#shared/problem';

export function readSecretFile(path: string): Buffer {
  return readFileWithin(path, 2 ** 20);
}

/** `env:NAME` and `file:PATH` keep a secret out of the process list and the shell's history. */
export function readSecret(reference: string): string {
  const [, from, name = ''] = /^\s*(env|file):(.+)$/.exec(reference) ?? [];
  if (!from) return reference;
  const value = from === 'env' ? process.env[name.trim()] : new TextDecoder().decode(readSecretFile(name));
  if (!value) fail('invalid-input', `${from === 'env' ? 'The variable' : 'The file'} ${name} has no value.`);
  return value.replace(/\r?\n$/, '');
}

function readPairs(lines: string[], separator: string, usage: string): Record<string, string> {
  const entries = lines.map((line) => {
    const at = line.indexOf(separator);
    if (at < 1) fail('invalid-input', usage);
    return [line.slice(0, at).trim(), readSecret(line.slice(at + 1))];
  });
  return Object.fromEntries(entries);
}

export function readHeaders(lines: string[] | undefined): Record<string, string> | undefined {
  return (
    lines &&
    checkHeaders(readPairs(lines, ':', "A header is written 'Name: value', or 'Name: env:VARIABLE'."))
  );
}

export function readAuth(lines: string[] = []): Record<string, string> {
  return readPairs(lines, '=', '--auth is written SCHEME=env:VARIABLE, or SCHEME=file:PATH.');
}
