const MiB = 1024 * 1024;

export const limits = {
  cardTimeoutMs: 10_000,
  silenceTimeoutMs: 300_000,
  cardBytes: 5 * MiB,
  jsonDepth: 200,
  /** Objects and arrays in one body or event. */
  jsonContainers: 2_000_000,
  redirects: 10,
  /** One plain body or one stream event, after decompression. */
  frameBytes: 128 * MiB,
  streamBytes: 2048 * MiB,
  /** What the events of one answer add up to. The stream is on disk, but this is in memory. */
  answerBytes: 128 * MiB,
  /** The artifacts and messages of one answer. */
  answerOutputs: 10_000,
  /** The keys that the events of one answer add to its task's metadata. */
  metadataKeys: 1000,
  attachmentBytes: 64 * MiB,
  exportBytes: 64 * MiB,
  /** In a browser, which must send the whole file. By its path, a workspace may have any size. */
  droppedWorkspaceBytes: 64 * MiB,
} as const;
