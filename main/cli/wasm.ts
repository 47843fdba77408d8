import { setFlagsFromString } from 'node:v8';

const tiering = ['wasm-dynamic-tiering', 'wasm-tier-up', 'wasm-lazy-compilation'];

/**
 * undici parses HTTP in WebAssembly. Node 20 starts to optimise that after one response, which takes longer
 * than a whole command, holds up its exit, and is not repaid even by a long stream. The flags are put back
 * at once, because V8 refuses all bytecode, Node's own too, while any flag differs from its default.
 */
export function skipWasmOptimisation(): void {
  if (!process.version.startsWith('v20.')) return;
  WebAssembly.Module = new Proxy(WebAssembly.Module, {
    construct(Module, [bytes]: [BufferSource]) {
      for (const flag of tiering) setFlagsFromString(`--no-${flag}`);
      try {
        return new Module(bytes);
      } finally {
        for (const flag of tiering) setFlagsFromString(`--${flag}`);
      }
    },
  });
}
