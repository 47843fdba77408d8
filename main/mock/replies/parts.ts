import { Part as SdkPart, type TaskState as SdkState, taskStateFromJSON } from '@a2a-js/sdk';
import { protoEnum } from '#shared/a2a/codecs/v1';
import type { Part, TaskState } from '#shared/a2a/model';

export function toSdkPart(part: Part): SdkPart {
  const { mediaType, metadata } = part;
  if (part.kind === 'file') {
    return SdkPart.fromJSON({
      raw: part.url ? undefined : (part.base64 ?? ''),
      url: part.url,
      filename: part.name,
      mediaType,
      metadata,
    });
  }
  const content =
    part.kind === 'text'
      ? { $case: 'text' as const, value: part.text }
      : { $case: 'data' as const, value: part.data };
  return { content, filename: '', mediaType: mediaType ?? '', metadata };
}

export function toSdkState(state: TaskState): SdkState {
  return taskStateFromJSON(protoEnum('TASK_STATE', state));
}
