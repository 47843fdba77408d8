import { resolve } from 'node:path';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { cliBundle } from './scripts/cli-bundle';

export default defineConfig({
  main: {
    plugins: [cliBundle()],
    build: {
      target: 'node20.19',
      // `dependencies` stay external and `devDependencies` are bundled. What every command loads, such as
      // undici and commander, is among the latter: one bundled file starts much faster than a tree of modules.
      rollupOptions: {
        input: { desktop: 'main/desktop/index.ts' },
        // Chunks stay beside the entries, so that `import.meta.dirname` is out/main in every module.
        output: { chunkFileNames: '[name]-[hash].js' },
        // What is loaded late is so for the command line, which is a build of its own.
        checks: { ineffectiveDynamicImport: false, pluginTimings: false },
      },
    },
  },
  preload: {
    build: {
      // A sandboxed preload must be one CommonJS file.
      externalizeDeps: false,
      rollupOptions: {
        input: { index: 'preload/index.ts' },
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    root: 'renderer',
    plugins: [react(), tailwindcss()],
    build: {
      minify: true,
      // The page loads from this machine, where Vite's warning about download size does not apply.
      chunkSizeWarningLimit: 2000,
      rollupOptions: { input: resolve('renderer/index.html') },
    },
  },
});
