import { artifactChunks } from './artifact-chunks';
import { cardCache, tlsCertificate, tlsModern } from './connection';
import { authChallenge, errorInfo, errorLeak, errorMapping, errorShape } from './errors';
import { bodyDecodes, contentType, rpcEnvelope } from './framing';
import { pushPayload } from './push';
import { requiredFields } from './required-fields';
import { dialectMatch, resultShape } from './results';
import type { ReplyRule } from './rule';
import { streamBuffered, streamCloses, streamCutShort, streamFirst, streamOrder } from './streams';
import {
  artifactIdUnique,
  authRequiredState,
  blockingResult,
  historyLimit,
  idsStable,
  outputPlacement,
  terminalFinal,
} from './tasks';
import { agentMessage, fileEncodedTwice, namesAndEnums, partContent, timestamp } from './values';

/** The rules that judge every exchange as it arrives. */
export const replyRules: readonly ReplyRule[] = [
  tlsCertificate,
  tlsModern,
  cardCache,
  contentType,
  bodyDecodes,
  rpcEnvelope,
  resultShape,
  dialectMatch,
  requiredFields,
  namesAndEnums,
  partContent,
  fileEncodedTwice,
  timestamp,
  agentMessage,
  idsStable,
  terminalFinal,
  blockingResult,
  historyLimit,
  authRequiredState,
  outputPlacement,
  streamFirst,
  streamOrder,
  streamCloses,
  streamCutShort,
  artifactIdUnique,
  artifactChunks,
  streamBuffered,
  errorShape,
  errorMapping,
  errorInfo,
  errorLeak,
  authChallenge,
  pushPayload,
];
