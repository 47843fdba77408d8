import type { Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import type { Dispatcher } from 'undici';
import type { HeaderList } from '#shared/api/traffic';
import { headerValue, pairHeaders } from '#shared/headers';
import { unanswered } from './explain';
import { framingOf } from './framing';
import { HttpConnection } from './http-connection';
import type { Pool } from './pool';
import { proxyAuthorization, proxyRefusal } from './proxy';
import type { Transport } from './request';

function toHeaderList(raw: Dispatcher.DispatchController['rawHeaders']): HeaderList {
  const flat = Array.isArray(raw) ? raw.map((item) => item.toString('latin1')) : [];
  return pairHeaders(flat);
}

/** We ask for no compression, but proxies apply it anyway. */
function decompressorFor(headers: HeaderList): Transform | undefined {
  const encoding = headerValue(headers, 'content-encoding')?.trim().toLowerCase();
  if (encoding === 'br') return createBrotliDecompress();
  return encoding === 'gzip' || encoding === 'x-gzip' || encoding === 'deflate' ? createUnzip() : undefined;
}

export function httpTransport(pool: Pool<HttpConnection>): Transport {
  return (request, events) => {
    const { url, method, body } = request;
    const connection = pool.take(request) ?? new HttpConnection(request);
    connection.onConnected = events.connected;
    let released = false;
    let decompressor: Transform | undefined;
    let received = false;
    let responded = false;
    let crashed = false;
    const forwarder = url.protocol === 'http:' ? request.network.proxy : undefined;
    const path = (forwarder ? url.origin : '') + url.pathname + url.search;
    const sent = [...request.headers, ...Object.entries(forwarder ? proxyAuthorization(forwarder) : {})];

    connection.client.dispatch(
      { path, method, headers: sent.flat(), body, idempotent: false },
      {
        onRequestStart: events.sending,
        onResponseStart(controller, status, _parsed, statusText) {
          if (status < 200) return;
          responded = true;
          crashed = status === 500;
          if (forwarder && status === 407) proxyRefusal(forwarder, status, url);
          const headers = toHeaderList(controller.rawHeaders);
          decompressor = decompressorFor(headers)
            ?.on('data', events.data)
            .on('error', events.error)
            .on('drain', () => controller.resume());
          events.head({
            status,
            statusText,
            headers,
            framing: framingOf(status, headerValue(headers, 'content-type')),
            tls: connection.established?.tls,
          });
        },
        onResponseData(controller, chunk) {
          received = true;
          if (!decompressor) events.data(chunk);
          else if (!decompressor.write(chunk)) controller.pause();
        },
        onResponseEnd(controller) {
          // After an uncaught exception, servers such as uvicorn hang up without saying that they will.
          released = !crashed;
          if (released) pool.release(request, connection);
          const trailers = toHeaderList(controller.rawTrailers);
          const end = () => events.end({ trailers: trailers.length > 0 ? trailers : undefined });
          if (decompressor && received) decompressor.on('end', end).end();
          else end();
        },
        onResponseError(_controller, error) {
          events.error(responded ? error : unanswered(error, url, connection.established));
        },
      },
    );

    return () => {
      decompressor?.destroy();
      if (!released) connection.close();
    };
  };
}
