import { operationTraits } from '#shared/a2a/operation';
import { type BindingCodec, decodeHttpFrame } from './binding';

export const jsonRpc: BindingCodec = {
  write({ url, version, operation, method, params, requestId = crypto.randomUUID() }) {
    if (operation.name === 'extendedCard' && version === '0.2') {
      // 0.2§7.10 has it beside the endpoint, as a plain GET.
      const beside = new URL(`${url.href.replace(/\/?$/, '/')}../agent/authenticatedExtendedCard`);
      return { method: 'GET', url: beside.href, headers: [['Accept', 'application/json']] };
    }
    return {
      method: 'POST',
      url: url.href,
      headers: [
        ['Content-Type', 'application/json'],
        [
          'Accept',
          operationTraits[operation.name].streams
            ? 'text/event-stream, application/json'
            : 'application/json',
        ],
      ],
      body: Buffer.from(JSON.stringify({ jsonrpc: '2.0', id: requestId, method, params })),
      requestId,
    };
  },
  decoder: () => decodeHttpFrame,
};
