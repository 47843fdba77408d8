import { artifactChunks } from './artifact-chunks';
import type { ReplyRule } from './rule';

/** The rules that judge every reply as it arrives. */
export const replyRules: ReplyRule[] = [artifactChunks];
