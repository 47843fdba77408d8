import { type Task, taskStateToJSON } from '@a2a-js/sdk';
import type { TaskState } from '#shared/a2a/model';
import { readState } from '#shared/a2a/read';

/** The state of one of the SDK's tasks or status updates, in our own words. */
export function stateOf({ status }: Pick<Task, 'status'>): TaskState {
  return status ? readState(taskStateToJSON(status.state)) : 'unknown';
}
