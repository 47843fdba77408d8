import { defineConfig } from '@playwright/test';
import { chromiumOptions } from './test/e2e/support/chromium.js';

export default defineConfig<{ host: 'web' | 'desktop' }>({
  testDir: 'test/e2e',
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  // A time limit is there to end a hang, so none is close to what a slow machine needs.
  timeout: 300_000,
  expect: { timeout: 45_000 },
  reporter: 'list',
  use: {
    launchOptions: chromiumOptions(),
    viewport: { width: 1360, height: 860 },
  },
  // Every spec runs on both hosts, unless it is tagged for one.
  projects: [
    { name: 'web', use: { host: 'web' }, testIgnore: 'electron.spec.ts', grepInvert: /@desktop/ },
    { name: 'desktop', use: { host: 'desktop' }, grepInvert: /@web/ },
  ],
});
