import { asArray, asObject, asString, isObject } from '../json';
import type { PushConfig, Task } from './model';
import type { Endpoint } from './protocol';
import { payloadReaderFor } from './read';

/** Lenient readers for the results that are not events, in the shapes of every version. */

export interface TaskPage {
  tasks: Task[];
  /** Absent on the last page. */
  nextPageToken?: string;
  totalSize?: number;
}

export function readTaskPage(result: unknown, endpoint: Endpoint): TaskPage {
  const page = asObject(result) ?? { tasks: result };
  const reader = payloadReaderFor(endpoint);
  const total = Number(page.totalSize ?? page.total_size);
  return {
    tasks: asArray(page.tasks)
      .filter(isObject)
      .map((entry) => reader.task(asObject(entry.task) ?? entry)),
    nextPageToken: asString(page.nextPageToken ?? page.next_page_token) || undefined,
    totalSize: Number.isFinite(total) ? total : undefined,
  };
}

/** 1.0 has it flat. Before that it is nested, and the 0.3 proto may give its id only in a resource name. */
export function readPushConfig(result: unknown): PushConfig | undefined {
  if (!isObject(result)) return undefined;
  const config = asObject(result.pushNotificationConfig ?? result.push_notification_config) ?? result;
  const url = asString(config.url);
  if (!url) return undefined;
  const authentication = asObject(config.authentication);
  const scheme = asString(authentication?.scheme ?? asArray(authentication?.schemes)[0]);
  const credentials = asString(authentication?.credentials) || undefined;
  return {
    id: asString(config.id) || asString(result.name)?.split('/pushNotificationConfigs/')[1],
    url,
    token: asString(config.token) || undefined,
    authentication: scheme || credentials ? { scheme: scheme ?? '', credentials } : undefined,
  };
}

export function readPushConfigs(result: unknown): PushConfig[] {
  const entries = isObject(result) ? (result.configs ?? [result]) : result;
  return asArray(entries).flatMap((entry) => readPushConfig(entry) ?? []);
}
