import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

// Several builds can run side by side when each names its own folder.
const out = process.env.A2A_LOUPE_OUT ?? 'out';

export default defineConfig({
  main: {
    build: {
      outDir: `${out}/main`,
      target: 'node20.19',
      // Every command loads these, and one bundled file starts much faster than a tree of modules.
      externalizeDeps: { exclude: ['undici', 'commander', 'eventsource-parser', 'jsonc-parser', 'p-limit'] },
      rollupOptions: { input: { desktop: 'main/desktop/index.ts', cli: 'main/cli/index.ts' } },
    },
  },
  preload: {
    build: {
      outDir: `${out}/preload`,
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
    build: { outDir: `${out}/renderer`, minify: true, rollupOptions: { input: 'renderer/index.html' } },
  },
});
