import { mask, Redactor } from '#main/net/redactor';
import type { HeaderList } from '#shared/api/traffic';
import type { Card } from '#shared/card/model';
import { looksSecret } from '#shared/headers';
import { basicPassword } from '../auth';
import type { Call } from '../stage';

const secretField =
  /("(?:token|credentials|password|secret|\w*(?:api_?key|access_?token))"\s*:\s*)"[^"\\]*(?:\\.[^"\\]*)*"?/gi;

/** The whole value, and the secret within it: the token after `Bearer`, each cookie, a Basic password. */
function secretsIn(value: string): string[] {
  const basic = /^basic +(.+)/i.exec(value)?.[1];
  const password = basic && basicPassword(basic);
  const cookies = value.split(';').map((cookie) => cookie.replace(/^[^=]*=/, ''));
  return [value, value.replace(/^\S+ +/, ''), ...cookies, password ?? ''];
}

/** Hides the credentials of one request: by their names, which a card may choose, and then by their values. */
export class Mask {
  readonly redactor: Redactor;
  readonly headers: HeaderList;
  /** The path and the query. */
  readonly address: string;

  constructor({ securitySchemes }: Card, { headers, query, path }: Call) {
    const declared = securitySchemes.flatMap((each) =>
      each.kind === 'apiKey' ? [each.parameter.toLowerCase()] : [],
    );
    const isSecret = (name: string) => looksSecret(name) || declared.includes(name.toLowerCase());
    const values = [...headers, ...query].filter(([name]) => isSecret(name)).map(([, value]) => value);
    this.redactor = new Redactor(values.flatMap(secretsIn));

    const hide = ([name, value]: [string, string]): [string, string] => {
      // The scheme stays, since a wrong one is a common fault.
      const scheme = /^(bearer|basic|digest) /i.exec(value)?.[0] ?? '';
      return [name, isSecret(name) ? scheme + mask : this.redactor.text(value)];
    };
    this.headers = headers.map(hide);
    const search = new URLSearchParams([...query].map(hide)).toString();
    this.address = this.redactor.text(path) + (search && `?${search}`);
  }

  /** It masks before it cuts, so that no secret is left half shown. */
  body(text: string, length: number): string {
    const masked = this.redactor.text(text.slice(0, 2 * length)).replace(secretField, `$1"${mask}"`);
    return masked.slice(0, length);
  }
}
