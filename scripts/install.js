// Lets `npm start` and `npm test` work on a fresh clone. It has no dependencies, since it installs them.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const stampFile = 'node_modules/.a2a-loupe-stamp';
const stamp = createHash('sha256')
  .update(readFileSync('package-lock.json'))
  .update(process.platform + process.arch)
  .digest('hex');

if (!existsSync(stampFile) || readFileSync(stampFile, 'utf8') !== stamp) {
  // Both native addons ship prebuilt, so no install script or compiler is needed.
  const npm = [String(process.env.npm_execpath), 'ci', '--include=dev', '--ignore-scripts'];
  const { status } = spawnSync(process.execPath, npm, { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stampFile, stamp);
}
