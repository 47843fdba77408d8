import { Doctor } from '#main/doctor/doctor';
import type { doctorCalls } from '#shared/api/doctor';
import type { Handlers } from './handlers';

export const doctorHandlers: Handlers<typeof doctorCalls> = {
  'doctor.ofAddress': ({ url, cardHeaders, jobId, ...settings }, services, { jobs }) =>
    jobs.run(jobId, (signal) => services.use(Doctor).ofAddress(url, { cardHeaders, settings, signal })),
  'doctor.ofAgent': ({ agentId, afterCall, jobId }, services, { jobs }) =>
    jobs.run(jobId, (signal) => services.use(Doctor).ofAgent(agentId, { afterCall, signal })),
};
