import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** Bytecode suits only the Node that made it. Any other finds no such file, and compiles the source. */
export function cacheName(chunk: string): string {
  return `${chunk}.${process.version}-${process.platform}-${process.arch}.cache`;
}

export function compileChunk(code: string, filename: string, cachedData?: Buffer) {
  const wrapped = `(function (exports, require, module, __filename, __dirname, importModule) {${code}\n})`;
  return new Script(wrapped, { filename, cachedData });
}

/** Runs a CommonJS chunk of this folder as `require` would, but from its bytecode. */
export function runChunks(folder: string, entry: string): void {
  const requirePackage = createRequire(join(folder, entry));
  const modules = new Map<string, { exports: unknown }>();

  function load(name: string): unknown {
    if (!name.startsWith('./')) return requirePackage(name);
    const loaded = modules.get(name);
    if (loaded) return loaded.exports;

    const module = { exports: {} };
    modules.set(name, module);
    const path = join(folder, name);
    const bytecode = existsSync(cacheName(path)) ? readFileSync(cacheName(path)) : undefined;
    const run = compileChunk(readFileSync(path, 'ascii'), path, bytecode).runInThisContext();
    run(module.exports, load, module, path, folder, (specifier: string) => import(specifier));
    return module.exports;
  }
  load(`./${entry}`);
}
