import { setFlagsFromString } from 'node:v8';
import { build, type Plugin, type Rolldown } from 'vite';
import { cacheName, compileChunk } from '../main/cli/chunks';

/** Not bundled: these find files of their own at run time. `open` is an ES module, so only `import()` it. */
const external = ['@photostructure/sqlite', 'keytar', 'nacos', 'nacos-naming', 'open', 'express', 'ws'];

/** grpc-js needs it only for its channelz and ORCA services, which we never offer. It would be a third of that chunk. */
const neverLoaded = ['@grpc/proto-loader'];

/** Our connections speak HTTP/1.1 and send plain bytes. undici's code for the rest is a third of its start. */
const withoutUnusedUndici: Plugin = {
  name: 'without-unused-undici',
  load: {
    filter: { id: /\/undici\/lib\/(dispatcher\/client-h2|web\/fetch\/body)\.js$/ },
    handler: () => 'module.exports = {};',
  },
};

/**
 * The SDK keeps its protobuf codecs in one module with its grpc-js server. Our client wants only the codecs,
 * so it gets a copy of that module which does not load grpc-js.
 */
const codecsWithoutGrpcJs: Plugin = {
  name: 'codecs-without-grpc-js',
  enforce: 'pre',
  resolveId: {
    filter: { id: /^@a2a-js\/sdk\/.*server\/grpc$|^@grpc\/grpc-js$/ },
    async handler(id, importer = '') {
      if (importer.endsWith('?codecs')) return '\0no-grpc-js';
      if (!/a2a[/\\]bindings/.test(importer)) return undefined;
      return `${(await this.resolve(id, importer))?.id}?codecs`;
    },
  },
  load: {
    filter: { id: /no-grpc-js$/ },
    handler: () => 'export const status = {}, Metadata = {}, makeGenericClientConstructor = () => {};',
  },
};

/**
 * Each group takes what its files import and no earlier group has. Left alone, the bundler makes a chunk of
 * every set of modules that some commands share, and a command reads over a hundred files.
 */
const groups = [
  { name: 'start', test: /main.cli.index\.ts$/ },
  { name: 'cards', test: /main.cli.validation\.ts$/ },
  { name: 'core', test: /main.(services|workspace.workspace|auth.keychain)\.ts$/ },
];

/** V8 compiles a function when it is first called. Compiled now, all of them are in the cache. */
function bytecodeOf(code: string, fileName: string): Buffer {
  setFlagsFromString('--no-lazy');
  const script = compileChunk(code, fileName);
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

async function buildCommonJs(input: string, output: Rolldown.OutputOptions): Promise<Rolldown.OutputChunk[]> {
  const result = await build({
    configFile: false,
    logLevel: 'warn',
    plugins: [withoutUnusedUndici, codecsWithoutGrpcJs],
    ssr: { noExternal: true, external: [...external, ...neverLoaded] },
    build: {
      ssr: true,
      write: false,
      target: 'node20.19',
      rolldownOptions: {
        input,
        output: { format: 'cjs', comments: { legal: true, jsdoc: false, annotation: false }, ...output },
      },
    },
  });
  return 'output' in result
    ? result.output.filter((file): file is Rolldown.OutputChunk => file.type === 'chunk')
    : [];
}

/** A chunk as main/cli/chunks.ts reads and runs it. */
function loadable(code: string): string {
  return (
    code
      // A cached script cannot import by itself, so the loader lends it a function that does.
      .replace(/\bimport\((?="[^"]+"\))/g, 'importModule(')
      // One wide character would make V8 decode the whole source, and hold it at twice the size.
      .replace(/[\x80-\uffff]/g, (wide) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, '0')}`)
  );
}

/**
 * Builds the command line beside the desktop app, as CommonJS chunks with their bytecode, for
 * main/cli/start.ts to load. As ES modules, loading and compiling took longer than most commands run.
 */
export function cliBundle(): Plugin {
  return {
    name: 'cli-bundle',
    async buildStart() {
      const launcher = await buildCommonJs('main/cli/start.ts', { entryFileNames: 'cli.cjs' });
      const chunks = await buildCommonJs('main/cli/index.ts', {
        codeSplitting: { groups },
        entryFileNames: 'cli-index.cjs',
        chunkFileNames: 'cli-[name]-[hash].cjs',
      });
      const emit = (fileName: string, source: string | Buffer) =>
        this.emitFile({ type: 'asset', fileName, source });
      for (const { fileName, code } of launcher) emit(fileName, code);
      for (const { fileName, code } of chunks) {
        const source = loadable(code);
        emit(fileName, source);
        emit(cacheName(fileName), bytecodeOf(source, fileName));
      }
      for (const { moduleIds } of [...launcher, ...chunks]) for (const id of moduleIds) this.addWatchFile(id);
    },
  };
}
