import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { checkSize, withFile } from '#main/files';
import { Workspace } from '#main/workspace/workspace';
import { limits } from '#shared/limits';
import { withExtension } from './session';

/** Keeps the bytes as a workspace in a new folder, so that it has its own name and replaces nothing. */
export function openDropped(dataDir: string, name: string, bytes: Buffer): Workspace {
  checkSize(name, bytes.length, limits.droppedWorkspaceBytes);
  const folder = withFile('write in', dataDir, () => mkdtempSync(join(dataDir, 'dropped-')));
  const path = join(folder, withExtension(basename(name)));
  try {
    withFile('write', path, () => writeFileSync(path, bytes, { mode: 0o600 }));
    return Workspace.open(path);
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
}
