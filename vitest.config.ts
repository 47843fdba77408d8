import { defineConfig } from 'vitest/config';
import { limits } from './test/support/config.js';

export default defineConfig({
  test: {
    projects: [
      { test: { ...limits, name: 'unit', include: ['test/{shared,main,renderer}/**/*.test.ts'] } },
      {
        test: {
          ...limits,
          name: 'interop',
          include: ['test/interop/**/*.test.ts'],
          hookTimeout: 900_000,
          fileParallelism: false,
        },
      },
    ],
  },
});
