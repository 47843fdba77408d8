import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { withFile } from '#main/files';

function platformDir(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  if (process.platform === 'win32') return process.env.APPDATA ?? join(homedir(), 'AppData', 'Roaming');
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}

/** The folder of the preferences and the default workspace. It is the same for every host. */
export function dataDir(): string {
  const path = resolve(process.env.A2A_LOUPE_HOME || join(platformDir(), 'a2a-loupe'));
  withFile('create', path, () => mkdirSync(path, { recursive: true, mode: 0o700 }));
  return path;
}
