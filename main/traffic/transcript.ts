import type { FrameDecoder } from '#main/a2a/bindings/binding';
import type { Frame } from '#main/net/framing';
import type { TrafficStore } from '#main/workspace/traffic-store';
import type { Exchange } from '#shared/api/traffic';
import { formatBytes } from '#shared/format';
import { decoderOf, recordedFrames } from './frames';
import { headerLines } from './request';

/** Of the request, and of the response. */
const longestBody = 256 * 1024;

function frameText(frame: Frame, decode: FrameDecoder, isProtobuf: boolean): string {
  const payloads = decode(frame);
  if (payloads.length > 0 && payloads.every(({ json }) => json !== undefined)) {
    return payloads.map(({ json }) => JSON.stringify(json, null, 2)).join('\n');
  }
  return typeof frame === 'string' ? frame.trimEnd() : frame.toString(isProtobuf ? 'base64' : 'utf8');
}

async function bodyText(exchange: Exchange, frames: Iterable<{ frame: Frame }>, direction?: 'request') {
  const decode = await decoderOf(exchange, direction);
  let text = '';
  for (const { frame } of frames) {
    text += `${frameText(frame, decode, exchange.request.method === 'GRPC')}\n`;
    if (text.length > longestBody) {
      return `${text.slice(0, longestBody)}\n(Only the first ${formatBytes(longestBody)} are compared.)`;
    }
  }
  return text.trimEnd();
}

/** An exchange as text with one fact on a line, so that two of them compare line by line. */
export async function toTranscript(store: TrafficStore, exchange: Exchange): Promise<string> {
  const { request, response, trailers = [], grpcStatus, problem } = exchange;
  const body = store.requestBody(exchange.id);
  const statusLine = response?.status ? `${response.status} ${response.statusText ?? ''}\n` : '';
  return [
    `${request.method} ${request.url}\n${headerLines(request.headers)}`,
    await bodyText(exchange, body ? [{ frame: body }] : [], 'request'),
    statusLine + headerLines(response?.headers ?? []),
    await bodyText(exchange, recordedFrames(store, exchange)),
    grpcStatus && `${grpcStatus.name} ${grpcStatus.details}`,
    headerLines(trailers),
    problem?.message,
  ]
    .filter(Boolean)
    .join('\n\n');
}
