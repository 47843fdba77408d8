import type NameProxy from 'nacos-naming/lib/naming/proxy.js';
import type { NacosLink } from './link';

/**
 * Runs a v1 naming call of the `nacos` package over our own link. Only its proxy is used: the client above
 * that opens a UDP socket, keeps timers, and never lets the last instance of a service go.
 */
export async function withV1Naming<Result>(
  link: NacosLink,
  namespace: string,
  action: string,
  work: (proxy: NameProxy) => Promise<Result>,
): Promise<Result> {
  const { default: NamingProxy } = await import('nacos-naming/lib/naming/proxy.js');
  // The proxy swallows a failure's cause, and gives it only to its logger.
  let cause: unknown;
  const keep = (error: unknown) => {
    cause ??= error;
  };
  const proxy = new NamingProxy({
    logger: { info: () => {}, warn: keep, error: keep },
    namespace,
    // The link chooses the address, so this name is never looked up.
    serverList: ['nacos.invalid'],
    httpclient: {
      // `clientIP` is this machine's LAN address, which only UDP pushes need.
      async request(url, { method, data: { clientIP: _, ...params } }) {
        const path = new URL(url).pathname.replace(/^\/nacos/, '');
        const { status, text } = await link.call({ action, method, path, params });
        return { status, data: text };
      },
    },
  });
  // This would sign with any Alibaba Cloud key in the environment, or fetch one from an address named there.
  proxy._checkSignature = async () => {};

  const result = await work(proxy).catch((error) => {
    throw cause ?? error;
  });
  if (cause) throw cause;
  return result;
}
