import type { Version } from '#shared/a2a/protocol';
import { checkDepth, refuseDepth } from '#shared/json-limits';
import { limits } from '#shared/limits';
import { fail } from '#shared/problem';
import type { BindingCodec } from './binding';
import { ChunkPattern } from './grpc-chunk';

export async function loadGrpc(version: Version): Promise<BindingCodec> {
  const { service } = await (version === '1.0' ? import('./grpc-v1') : import('./grpc-v03'));
  const find = (name: string) =>
    service.methods.find(({ path }) => path.endsWith(`/${name}`)) ??
    fail('unsupported', `gRPC ${version} has no method ${name}.`);

  return {
    write({ url, method, params }) {
      const { path, requestSerialize } = find(method);
      const body = requestSerialize(service.fromJson(method, params) as never);
      return { method: 'GRPC', url: url.origin + path, headers: [], body };
    },
    decoder(url, direction = 'response') {
      const name = new URL(url).pathname.split('/').at(-1) ?? '';
      const deserialize = find(name)[`${direction}Deserialize`];
      let pattern: ChunkPattern | undefined;
      return (frame) => {
        const bytes = typeof frame === 'string' ? Buffer.from(frame) : frame;
        let json: unknown = pattern?.read(bytes);
        if (json) return [{ json, text: '' }];
        try {
          json = service.toJson(name, direction, deserialize(bytes));
        } catch (error) {
          // A Struct is decoded by recursion.
          if (/call stack/.test(String(error))) refuseDepth('The agent sent');
          return [{ text: '' }];
        }
        if (frame.length > 2 * limits.jsonDepth) checkDepth('The agent sent', json);
        pattern = ChunkPattern.of(bytes, json, service.chunkTextPath) ?? pattern;
        return [{ json, text: '' }];
      };
    },
  };
}
