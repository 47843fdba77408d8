import type { HeaderList } from '#shared/api/traffic';

/** Shorter values are masked only where we put them, so that `X-Tenant: 1` does not eat every 1. */
export const shortestSecret = 8;

export const mask = '*'.repeat(shortestSecret);

/** The part of a value's base64 that stays the same wherever in a longer text the value starts. */
function base64Core(value: Buffer, offset: number): string {
  const bytes = Buffer.concat([Buffer.alloc(offset), value]);
  return bytes.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
}

/** Each form with the base64 of asterisks to put in its place, so that a file part still decodes. */
function base64Forms(secret: string): [form: string, cover: string][] {
  const bytes = Buffer.from(secret);
  return [0, 1, 2].flatMap((offset) => {
    const core = base64Core(bytes, offset);
    const cover = base64Core(Buffer.alloc(bytes.length, '*'), offset);
    const urlSafe = core.replaceAll('+', '-').replaceAll('/', '_');
    return [core, urlSafe].map((form): [string, string] => [form, cover]);
  });
}

function formsOf(secret: string): [form: string, cover: string][] {
  const inJson = JSON.stringify(secret).slice(1, -1);
  const inForm = new URLSearchParams({ value: secret }).toString().slice('value='.length);
  return [secret, inJson, inJson.replaceAll('/', '\\/'), encodeURIComponent(secret), inForm].map((form) => [
    form,
    '*',
  ]);
}

/** Masks secrets by value. A mask is as long as what it hides, which keeps JSON and protobuf valid. */
export class Redactor {
  /** Those that are long enough to be masked by value. */
  readonly secrets: string[];
  private readonly forms: string[];
  private readonly covers: Map<string, string>;

  constructor(secrets: string[] = []) {
    const longestFirst = (a: string, b: string) => b.length - a.length;
    this.secrets = [...new Set(secrets)]
      .filter((secret) => secret.length >= shortestSecret)
      .sort(longestFirst);
    this.covers = new Map([...this.secrets.flatMap(base64Forms), ...this.secrets.flatMap(formsOf)]);
    this.forms = [...this.covers.keys()].sort(longestFirst);
  }

  text(text: string): string {
    return this.forms.reduce((masked, form) => masked.replaceAll(form, '*'.repeat(form.length)), text);
  }

  bytes(bytes: Buffer): Buffer {
    let masked = bytes;
    for (const form of this.forms) {
      const needle = Buffer.from(form);
      for (let at = masked.indexOf(needle); at >= 0; at = masked.indexOf(needle, at + needle.length)) {
        if (masked === bytes) masked = Buffer.from(bytes);
        masked.fill(this.covers.get(form) ?? '*', at, at + needle.length);
      }
    }
    return masked;
  }

  /** Masks every string in a JSON value. */
  json<Value>(value: Value): Value {
    if (this.forms.length === 0) return value;
    return JSON.parse(JSON.stringify(value), (_key, item) =>
      typeof item === 'string' ? this.text(item) : item,
    );
  }

  headers(headers: HeaderList): HeaderList {
    return headers.map(([name, value]) => {
      const isCredential = /^((proxy-)?authorization|cookie|set-cookie)$/i.test(name);
      return [name, isCredential ? mask : this.text(value)];
    });
  }

  /** Undoes `text` for an address that needs the secret to work, such as a card URL with a key in it. */
  reveal(text: string): string {
    const forms = this.secrets.flatMap((secret) => [secret, encodeURIComponent(secret)]);
    return text.replace(/\*{8,}/g, (stars) => forms.find((form) => form.length === stars.length) ?? stars);
  }
}
