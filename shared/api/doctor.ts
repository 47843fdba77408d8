import { z } from 'zod';
import type { Diagnosis } from '../diagnosis';
import { agentId, jobId, returns } from './contract';

export const doctorCalls = {
  /** Goes as far as the card, since there is no agent to call yet. */
  'doctor.ofAddress': returns<Diagnosis>()({
    url: z.string(),
    cardHeaders: z.record(z.string(), z.string()).optional(),
    skipTlsVerification: z.boolean().optional(),
    jobId,
  }),
  /** `afterCall` says that a call failed, so a card that cannot be fetched just now is not the cause. */
  'doctor.ofAgent': returns<Diagnosis>()({ agentId, afterCall: z.boolean().optional(), jobId }),
};
