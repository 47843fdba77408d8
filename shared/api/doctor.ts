import { z } from 'zod';
import type { Diagnosis } from '../diagnosis';
import { typedAddress } from './agents';
import { agentId, jobId, returns } from './contract';

export const doctorCalls = {
  /** For an agent that is not saved, whose calls carry no credentials. */
  'doctor.ofAddress': returns<Diagnosis>()({ ...typedAddress, jobId }),
  /** `afterCall` says that a call failed, so a card that cannot be fetched just now is not the cause. */
  'doctor.ofAgent': returns<Diagnosis>()({ agentId, afterCall: z.boolean().optional(), jobId }),
};
