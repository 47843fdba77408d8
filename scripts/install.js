// Lets `npm start` and `npm test` work on a fresh clone. It has no dependencies, since it installs them.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

/** @typedef {{ version?: string, optional?: boolean, os?: string[], cpu?: string[] }} Package */

/** @param {string} lockfile @returns {Record<string, Package>} */
const packagesIn = (lockfile) =>
  existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {};

// npm's own record of what it installed, so an install made by hand counts too.
const installed = packagesIn('node_modules/.package-lock.json');

const isComplete = Object.entries(packagesIn('package-lock.json')).every(
  ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
);
// A folder shared with a container or with WSL may hold the other system's binaries.
const isForThisMachine = Object.values(installed).every(
  ({ os, cpu }) => (os?.includes(process.platform) ?? true) && (cpu?.includes(process.arch) ?? true),
);

if (!isComplete || !isForThisMachine) {
  // Both native addons ship prebuilt, so no install script is needed, and `prepare` cannot lead back here.
  const npm = [String(process.env.npm_execpath), 'ci', '--include=dev', '--ignore-scripts'];
  process.exitCode = spawnSync(process.execPath, npm, { stdio: 'inherit' }).status ?? 1;
}
