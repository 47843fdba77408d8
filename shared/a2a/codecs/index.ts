import type { JsonObject } from '../../json';
import { fail } from '../../problem';
import { type Operation, type OperationName, operationTraits } from '../operation';
import { type Endpoint, protocolLabel, type Version } from '../protocol';
import type { Codec } from './codec';
import { gateway } from './gateway';
import { v1 } from './v1';
import { v01 } from './v01';
import { v03Proto } from './v03-proto';
import { v03Rpc } from './v03-rpc';

type Protocol = Pick<Endpoint, 'binding' | 'version'>;

const jsonRpcCodecs: Record<Version, Codec> = {
  '1.0': v1,
  '0.3': v03Rpc,
  '0.2': v03Rpc,
  '0.1': v01,
  gateway,
};

export function codecFor({ binding, version }: Protocol): Codec {
  return version === '0.3' && binding !== 'jsonrpc' ? v03Proto : jsonRpcCodecs[version];
}

export function supports(protocol: Protocol, name: OperationName): boolean {
  return name in codecFor(protocol).operations;
}

export interface EncodedRequest {
  method: string;
  params: JsonObject;
}

export function encodeRequest<Name extends OperationName>(
  endpoint: Endpoint,
  operation: Operation<Name>,
): EncodedRequest {
  const writer = codecFor(endpoint).operations[operation.name];
  if (!writer) {
    fail(
      'unsupported',
      `${protocolLabel(endpoint)} has no way to ${operationTraits[operation.name].action}.`,
    );
  }
  const tenant = endpoint.version === '1.0' ? endpoint.tenant || undefined : undefined;
  return { method: writer.method, params: { tenant, ...writer.params(operation) } };
}
