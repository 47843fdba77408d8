/** How a caller follows long work, and stops it. */
export interface Progress {
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}
