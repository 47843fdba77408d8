import {
  accessSync,
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  statSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { withFile } from '#main/files';

/** The folder counts too, since the log is written beside the file. */
export function isReadOnly(path: string): boolean {
  try {
    for (const each of [path, dirname(realpathSync(path))]) accessSync(each, constants.W_OK);
    // Root may write anything, but should not write what is marked read-only.
    return (statSync(path).mode & 0o222) === 0;
  } catch {
    return true;
  }
}

export interface WorkingCopy {
  path: string;
  discard(): void;
}

/** Reading takes writing: a log to replay, an older format to migrate, an index to catch up. */
export function workingCopyOf(original: string): WorkingCopy {
  return withFile('make a temporary copy of', original, () => {
    const folder = mkdtempSync(join(tmpdir(), 'a2a-loupe-'));
    const path = join(folder, 'read-only');
    const discard = () => rmSync(folder, { recursive: true, force: true });
    try {
      for (const suffix of ['', '-wal']) {
        const source = realpathSync(original) + suffix;
        if (!existsSync(source)) continue;
        copyFileSync(source, path + suffix, constants.COPYFILE_FICLONE);
        chmodSync(path + suffix, 0o600);
      }
    } catch (error) {
      discard();
      throw error;
    }
    return { path, discard };
  });
}
