import { type DragEvent, useState } from 'react';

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
