const MiB = 1024 * 1024;

export const limits = {
  cardTimeoutMs: 10_000,
  silenceTimeoutMs: 300_000,
  cardBytes: 5 * MiB,
  jsonDepth: 200,
  redirects: 10,
  /** One plain body or one stream event, after decompression. */
  frameBytes: 128 * MiB,
  streamBytes: 2048 * MiB,
  attachmentBytes: 64 * MiB,
  exportBytes: 64 * MiB,
} as const;
