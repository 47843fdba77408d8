import type { networkCalls } from '#shared/api/network';
import type { Handlers } from './handlers';

export const fromBase64 = (base64: string) => Buffer.from(base64, 'base64');

export const networkHandlers: Handlers<typeof networkCalls> = {
  'network.status': (_input, _services, { network }) => network.status(),
  'network.setProxy': async ({ proxy, password }, { context }, { network }) => {
    await network.setProxy(proxy, password);
    context.changed('auth');
  },
  'network.trust': ({ name, base64 }, { context }, { network }) => {
    const added = network.trust(name, fromBase64(base64));
    context.changed('auth');
    return added;
  },
  'network.distrust': ({ sha256 }, { context }, { network }) => {
    network.distrust(sha256);
    context.changed('auth');
  },
  'network.addClientCertificate': async ({ address, files, passphrase }, { context }, { network }) => {
    await network.addClientCertificate(address, files.map(fromBase64), passphrase);
    context.changed('auth');
  },
  'network.removeClientCertificate': async ({ origin }, { context }, { network }) => {
    await network.removeClientCertificate(origin);
    context.changed('auth');
  },
};
