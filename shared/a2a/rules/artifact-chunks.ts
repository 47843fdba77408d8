import type { ChunkFault } from '../artifacts';
import { allVersions, type ReplyRule } from './rule';

const sendOnlyNewText =
  'Send only the new text in the last chunk, or send the whole text with append: false.';

/** That a chunk has no artifactId is for required-fields to say. */
const neverStarted = {
  message: 'A chunk asks to be appended to an artifact that was never started.',
  fix: 'Send the first chunk of an artifact with append: false.',
};

const findings: Record<ChunkFault, { message: string; fix: string }> = {
  'no-id': neverStarted,
  'no-first-chunk': neverStarted,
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
  versions: allVersions,
  summary:
    '`append` follows a first chunk, nothing follows `lastChunk`, and the last chunk is not the whole text.',
  needs: 'an artifact update arrives',
  watch({ operation }) {
    // The first chunk may have come before this call.
    const joinsTask =
      operation?.name === 'subscribe' || (operation && 'message' in operation && operation.message.taskId);
    return {
      event(event, pointer, chunkFaults) {
        if (event.kind !== 'artifact') return undefined;
        return chunkFaults
          .filter((fault) => !(joinsTask && fault === 'no-first-chunk'))
          .map((fault) => ({ ...findings[fault], pointer }));
      },
    };
  },
};
