import { fail } from '#shared/problem';
import { isWebUrl } from '#shared/url';

/** Links come from agents, and the system would as readily run a `file:` or a custom scheme as show a page. */
export function webLinksOnly(open: (url: string) => Promise<unknown>): (url: string) => Promise<void> {
  return async (url) => {
    if (!isWebUrl(url)) {
      fail('invalid-input', 'Only http and https links are opened.', 'Copy the address to use it elsewhere.');
    }
    await open(new URL(url).href);
  };
}
