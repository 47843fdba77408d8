import { defineConfig } from 'vitest/config';
import { limits } from '../../support/config.js';

/** For the run inside the real server's private network, which ../nacos.test.ts starts. */
export default defineConfig({
  test: { ...limits, include: ['test/interop/nacos/real-server.ts'], reporters: ['verbose'] },
});
