import type { ChunkFault } from '../artifacts';
import type { ReplyRule } from './rule';

const sendOnlyNewText =
  'Send only the new text in the last chunk, or send the whole text with append: false.';

const findings: Record<ChunkFault, { message: string; fix: string }> = {
  'no-id': {
    message: 'A chunk asks to be appended, but has no artifactId to say to what.',
    fix: 'Give every chunk the same artifactId, and send the first with append: false.',
  },
  'no-first-chunk': {
    message: 'A chunk asks to be appended to an artifact that was never started.',
    fix: 'Send the first chunk of an artifact with append: false.',
  },
  'after-last': {
    message: 'A chunk follows the one marked lastChunk.',
    fix: 'Set lastChunk on the final chunk only.',
  },
  'repeats-whole': {
    message:
      'The last chunk repeats the whole text. It is shown once here, but other clients will double it.',
    fix: sendOnlyNewText,
  },
  'repeats-whole-kept': {
    message: 'The last chunk repeats the whole text, and asks to be appended, so the answer appears twice.',
    fix: sendOnlyNewText,
  },
};

export const artifactChunks: ReplyRule = {
  id: 'artifact-chunks',
  level: 'warning',
  spec: '§4.2.2',
  summary:
    'append follows a first chunk, nothing follows lastChunk, and the last chunk is not the whole text.',
  watch: (_call, report) => ({
    event(_event, chunkFaults) {
      for (const fault of chunkFaults) report(findings[fault]);
    },
  }),
};
