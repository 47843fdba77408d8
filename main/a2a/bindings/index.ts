import type { Binding, Version } from '#shared/a2a/protocol';
import type { BindingCodec } from './binding';
import { loadGrpc } from './grpc';
import { jsonRpc } from './jsonrpc';
import { rest } from './rest';

const loaders: Record<Binding, (version: Version) => BindingCodec | Promise<BindingCodec>> = {
  jsonrpc: () => jsonRpc,
  'http+json': () => rest,
  grpc: loadGrpc,
};

export async function loadBinding(protocol: { binding: Binding; version: Version }): Promise<BindingCodec> {
  return loaders[protocol.binding](protocol.version);
}
