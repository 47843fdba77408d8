import type { HeaderList } from '#shared/api/traffic';
import { type NetRequest, portOf } from './request';

export function grpcHeaders(url: URL): HeaderList {
  return [
    [':authority', `${url.hostname}:${portOf(url)}`],
    ['content-type', 'application/grpc'],
    ['te', 'trailers'],
  ];
}

/** What the transports add by themselves, so that the record has the request as it is on the wire. */
export function transportHeaders({ method, url: address, body }: NetRequest): HeaderList {
  const url = new URL(address);
  if (method === 'GRPC') return grpcHeaders(url);
  const length = body?.length ?? 0;
  const headers: HeaderList = [
    ['host', url.host],
    ['connection', 'keep-alive'],
  ];
  const statesLength = length > 0 || ['POST', 'PUT', 'PATCH'].includes(method);
  return statesLength ? [...headers, ['content-length', String(length)]] : headers;
}
