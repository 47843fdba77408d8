import pLimit, { type LimitFunction } from 'p-limit';
import { parseAddress } from '#shared/url';

const atOnce = 128;
const atOncePerHost = 64;
const patienceMs = 1000;

/**
 * Paces work on many hosts. A host's backlog waits in its own queue, and work that is slow gives its shared
 * place to the next, so dead hosts hold up only themselves.
 */
export function perHost(): <Result>(address: string, work: () => Promise<Result>) => Promise<Result> {
  const shared = pLimit(atOnce);
  const hosts = new Map<string | undefined, LimitFunction>();

  const inSharedPlace = <Result>(work: () => Promise<Result>) =>
    new Promise<Result>((resolve, reject) => {
      const hold = (leave: (value?: unknown) => void) => {
        const timer = setTimeout(leave, patienceMs);
        work()
          .then(resolve, reject)
          .finally(() => {
            clearTimeout(timer);
            leave();
          });
      };
      void shared(() => new Promise(hold));
    });

  return (address, work) => {
    const host = parseAddress(address)?.host;
    const queue = hosts.get(host) ?? pLimit(atOncePerHost);
    hosts.set(host, queue);
    return queue(() => inSharedPlace(work));
  };
}
