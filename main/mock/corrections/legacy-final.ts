import type { LegacyA2AService } from '@a2a-js/sdk/compat/v0_3/server/grpc';
import type { RequestHandler } from 'express';
import { isInterrupted } from '#shared/a2a/model';
import { readState } from '#shared/a2a/read';
import { isLegacyRequest } from '../versions';

// A 0.3 stream must end on an event marked `final` (0.3§7.2.2). The SDK closes the stream at
// input-required, but marks only terminal states.

const dataField = 'data: ';
const waits = /(input|auth).required/i;

function markFinal(event: string): string {
  if (!event.startsWith(dataField) || !waits.test(event)) return event;
  const json = JSON.parse(event.slice(dataField.length));
  const update = json.result?.kind === 'status-update' ? json.result : json.statusUpdate;
  if (!waits.test(update?.status?.state ?? '')) return event;
  update.final = true;
  return `${dataField}${JSON.stringify(json)}\n\n`;
}

/** The SDK writes each server-sent event as one string, and offers no hook before that. */
export const finalOnInputRequired: RequestHandler = (request, response, next) => {
  if (isLegacyRequest(request)) {
    const write = response.write.bind(response);
    response.write = (event: string) => write(markFinal(event));
  }
  next();
};

type StreamResponse = Parameters<(typeof LegacyA2AService)['sendStreamingMessage']['responseSerialize']>[0];

export function withFinal(event: StreamResponse): StreamResponse {
  const { payload } = event;
  if (payload?.$case !== 'statusUpdate' || !isInterrupted(readState(payload.value.status?.state)))
    return event;
  return { payload: { ...payload, value: { ...payload.value, final: true } } };
}
