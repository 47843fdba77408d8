import { readAddress } from '#main/agents/card-access';
import { mask, Redactor } from '#main/net/redactor';
import { parseAddress } from '#shared/url';

/** An address as it was typed, without the login or the keys in it: reports are passed around. */
export function shownAddress(typed: string): string {
  const keys = typed.includes('?') && parseAddress(typed) ? Object.values(readAddress(typed).keys) : [];
  return new Redactor(keys).text(typed).replace(/^([^/]*\/\/)?[^/?#]*@/, `$1${mask}@`);
}
