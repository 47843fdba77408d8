import { formatBytes } from '#shared/format';
import { limits } from '#shared/limits';
import { call } from '../api/client';
import { runCommand } from '../shell/commands';
import { readBase64 } from '../ui/files';
import { toast } from '../ui/toast';

export const isWorkspaceFile = ({ name }: File) => /\.loupe$/i.test(name);

/** The desktop app opens the file itself. A browser is given its content but not its path, and opens a copy. */
export async function openDroppedWorkspace(file: File) {
  const path = window.loupe?.pathOf?.(file);
  if (path) return call('workspace.open', { path });

  const limit = limits.droppedWorkspaceBytes;
  if (file.size > limit) {
    return toast({
      failed: true,
      message: `${file.name} is over ${formatBytes(limit)}, so it must be opened by its path.`,
      action: { label: 'Open workspace…', run: () => runCommand('workspace.open') },
    });
  }
  const copy = await call('workspace.openDropped', {
    name: file.name,
    base64: await readBase64(file, limit),
  });
  toast({ message: `Opened a copy of ${file.name}.`, hint: `It is kept at ${copy.path}` });
}
