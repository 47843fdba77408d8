import { report } from '../ui/toast';
import { call } from './client';

export function cancelJob(jobId: string) {
  report(call('jobs.cancel', { jobId }));
}
