import type { HeaderList } from './api/traffic';
import { fail } from './problem';

export function headerValue(headers: HeaderList, name: string): string | undefined {
  const wanted = name.toLowerCase();
  return headers.find((header) => header[0].toLowerCase() === wanted)?.[1];
}

/** `overrides` replace the headers of the same name. */
export function mergeHeaders(headers: HeaderList, overrides: HeaderList): HeaderList {
  const replaced = overrides.map((header) => header[0].toLowerCase());
  return headers.filter((header) => !replaced.includes(header[0].toLowerCase())).concat(overrides);
}

const setByTransport = /^(connection|content-length|expect|keep-alive|te|transfer-encoding|upgrade)$/i;

/** Headers as a user typed them, trimmed and checked. No message repeats a value, which may be secret. */
export function checkHeaders(typed: Record<string, string>): Record<string, string> {
  const entries = Object.entries(typed).map(([rawName, rawValue]) => {
    const name = rawName.trim().replace(/\s*:$/, '');
    const value = rawValue.trim();
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) {
      fail(
        'invalid-input',
        `"${name.split(/[:\s]/)[0]}…" is not a header name.`,
        'Use letters, digits and hyphens.',
      );
    }
    if (setByTransport.test(name))
      fail('invalid-input', `The ${name} header is set by the connection itself.`);
    if (/[^\t\x20-\x7e]/.test(value)) {
      fail(
        'invalid-input',
        `The value of ${name} has a line break or a character outside ASCII, which a header cannot carry.`,
        'Paste it again as one line, or encode it the way the server expects.',
      );
    }
    return [name, value];
  });
  return Object.fromEntries(entries);
}

/** From names and values in turn, as Node and undici give them. */
export function pairHeaders(flat: string[]): HeaderList {
  return flat.flatMap((name, index): HeaderList => (index % 2 === 0 ? [[name, flat[index + 1] ?? '']] : []));
}

const secretName =
  /authoriz|auth(?!or)|cookie|key(?!word)|(?<!page.?)token|secret|passw|credential|signature|session$|(^|[_-])(code|sig|pass|pwd)$/i;

/** Whether a header or a query parameter of this name is likely to hold a secret, though nobody said so. */
export function looksSecret(name: string): boolean {
  return secretName.test(name);
}
