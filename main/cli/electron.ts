import { spawn } from 'node:child_process';
import { existsSync, lstatSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** `reason` completes the sentence "… because". */
export interface Unavailable {
  reason: string;
}

interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  uid?: number;
}

/** Electron's executable, downloaded if need be, provided that it could show a window here. */
export async function findElectron(
  folder = electronFolder(),
  machine: Machine = { platform: process.platform, env: process.env, uid: process.getuid?.() },
  stallMs = 10_000,
): Promise<{ executable: string } | Unavailable> {
  if (!folder) return { reason: 'Electron is not installed with this package' };
  const reason = whyNoWindow(machine);
  if (reason) return { reason };
  if (!installedExecutable(folder)) await download(folder, stallMs);
  const executable = installedExecutable(folder);
  if (executable) return { executable };
  return { reason: 'Electron could not be downloaded ("npx --no install-electron" shows why)' };
}

/** Editors built on Electron hand this variable down, and it would start plain Node. */
export function electronEnv(): NodeJS.ProcessEnv {
  return { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
}

/** Finds the package without importing it, which would start a download that blocks. */
export function electronFolder(): string | null {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron/package.json'));
  } catch {
    return null;
  }
}

export function installedExecutable(folder: string): string | undefined {
  const pathFile = join(folder, 'path.txt');
  if (!existsSync(pathFile)) return undefined;
  const executable = join(folder, 'dist', readFileSync(pathFile, 'utf8'));
  return existsSync(executable) ? executable : undefined;
}

function whyNoWindow({ platform, env, uid }: Machine): string | undefined {
  if (platform === 'darwin' || platform === 'win32') {
    return env.SSH_CONNECTION ? 'an SSH session cannot show a window' : undefined;
  }
  if (!env.DISPLAY && !env.WAYLAND_DISPLAY) return 'there is no display to show a window on';
  return uid === 0 ? "Electron's sandbox does not run as root" : undefined;
}

/**
 * Runs Electron's own installer. It would wait for minutes on a network that drops packets, while a slow
 * download is worth waiting for, so it is stopped when the files that it writes stop changing. Once they
 * have begun to, it is given longer: a virus scanner or a poor connection pauses it without ending it.
 */
async function download(folder: string, stallMs: number): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), 'a2a-loupe-'));
  // The installer ignores the proxy variables unless it is told to use them.
  const hasProxy = Object.keys(process.env).some((name) => /^https?_proxy$/i.test(name));
  const installer = spawn(process.execPath, [join(folder, 'install.js')], {
    env: {
      ELECTRON_GET_USE_PROXY: hasProxy ? 'true' : undefined,
      ...process.env,
      TMPDIR: scratch,
      TEMP: scratch,
    },
    stdio: 'ignore',
    timeout: 15 * 60_000,
  });
  const written = () => bytesIn(scratch) + bytesIn(join(folder, 'dist'));
  let bytes = written();
  // Counted in looks and not by the clock, which runs on while the machine is asleep or stalled.
  let stillMs = 0;
  let announced = false;

  const watch = setInterval(() => {
    const latest = written();
    stillMs += stallMs / 10;
    if (latest !== bytes) {
      if (!announced) console.error('Downloading Electron. This happens once.');
      announced = true;
      bytes = latest;
      stillMs = 0;
    } else if (stillMs > (announced ? 6 * stallMs : stallMs)) {
      installer.kill('SIGKILL');
    }
  }, stallMs / 10);

  await new Promise((resolve) => installer.on('exit', resolve).on('error', resolve));
  clearInterval(watch);
  // Windows may hold the files of a killed process a moment longer.
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}

function bytesIn(folder: string): number {
  try {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
    return names.reduce((sum, name) => sum + lstatSync(join(folder, name)).size, 0);
  } catch {
    // The folder is not there yet, or the installer moved a file just now.
    return 0;
  }
}
