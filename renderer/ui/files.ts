import { type DragEvent, useState } from 'react';
import { formatBytes } from '#shared/format';
import { fail } from '#shared/problem';
import { safeFileName } from './file-name';

export function pickFiles(options: {
  accept?: string;
  multiple?: boolean;
  webkitdirectory?: boolean;
}): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), { type: 'file', ...options });
  return new Promise((resolve) => {
    input.onchange = () => resolve([...(input.files ?? [])]);
    input.oncancel = () => resolve([]);
    input.click();
  });
}

export async function readBase64(file: File, limit: number): Promise<string> {
  if (file.size > limit) {
    fail(
      'limit',
      `${file.name} is larger than the limit of ${formatBytes(limit)}.`,
      'Choose a smaller file.',
    );
  }
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsDataURL(file);
  });
  if (typeof reader.result !== 'string')
    fail('file', `${file.name} could not be read.`, 'Choose a file, not a folder.');
  return reader.result.split(',')[1] ?? '';
}

export function saveFile(name: string | undefined, content: BlobPart) {
  // With no type of its own, a browser never opens it as a page of this origin.
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: safeFileName(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The innermost element with these handlers takes the files. */
export function useFileDrop(onFiles: (files: File[]) => void) {
  const [over, setOver] = useState(false);

  function take(event: DragEvent): boolean {
    if (!event.dataTransfer.types.includes('Files') || event.defaultPrevented) return false;
    event.preventDefault();
    return true;
  }

  const handlers = {
    onDragOver: (event: DragEvent) => setOver(take(event)),
    onDragLeave: () => setOver(false),
    onDrop(event: DragEvent) {
      setOver(false);
      if (take(event)) onFiles([...event.dataTransfer.files]);
    },
  };
  return { over, handlers };
}
