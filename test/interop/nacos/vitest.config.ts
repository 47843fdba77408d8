import { defineConfig } from 'vitest/config';

/** For the run inside the real server's private network, which ../nacos.test.ts starts. */
export default defineConfig({
  test: { include: ['test/interop/nacos/real-server.ts'], testTimeout: 90_000, reporters: ['verbose'] },
});
