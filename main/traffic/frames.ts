import { isUtf8 } from 'node:buffer';
import { decodeHttpFrame, type FrameDecoder } from '#main/a2a/bindings/binding';
import { loadBinding } from '#main/a2a/bindings/index';
import { type Frame, splitFrames } from '#main/net/framing';
import type { Services } from '#main/services';
import type { TrafficStore } from '#main/workspace/traffic-store';
import { textOf } from '#shared/a2a/model';
import { type Payload, unwrap } from '#shared/a2a/payload';
import { payloadReaderFor } from '#shared/a2a/read';
import type { Page } from '#shared/api/contract';
import type { Exchange, FrameSummary, WireData } from '#shared/api/traffic';
import { excerpt } from '#shared/format';
import { Failure, fail } from '#shared/problem';

const shownBytes = 1024 * 1024;

/** A frame past a limit, or of a gRPC method that does not exist, is in the record, and still has to show. */
export async function decoderOf(
  { purpose, request }: Exchange,
  direction?: 'request',
): Promise<FrameDecoder> {
  const binding = purpose.protocol && (await loadBinding(purpose.protocol));
  let decode: FrameDecoder | undefined;
  return (frame) => {
    try {
      decode ??= binding?.decoder(request.url, direction) ?? decodeHttpFrame;
      return decode(frame);
    } catch (error) {
      if (error instanceof Failure) return [];
      throw error;
    }
  };
}

export function* recordedFrames(store: TrafficStore, exchange: Exchange, from = 0) {
  for (const { bytes, firstFrame, at } of store.batches(exchange.id, from)) {
    for (const [offset, frame] of splitFrames(exchange.response?.framing ?? 'body', bytes).entries()) {
      if (firstFrame + offset >= from) yield { frame, index: firstFrame + offset, at };
    }
  }
}

function describe(
  { purpose }: Exchange,
  frame: Frame,
  payload: Payload | undefined,
): Pick<FrameSummary, 'label' | 'preview'> {
  const raw = () =>
    excerpt(payload?.text || (payload?.json ? JSON.stringify(payload.json) : frame.slice(0, 500).toString()));
  if (!payload) return { label: typeof frame === 'string' ? 'comment' : 'body', preview: raw() };
  const content = unwrap(payload);
  if ('error' in content) return { label: 'error', preview: raw() };
  const event = purpose.protocol && payloadReaderFor(purpose.protocol).event(content.result);
  if (!event)
    return { label: typeof frame === 'string' ? (payload.event ?? 'data') : 'body', preview: raw() };
  if (event.kind === 'message') return { label: 'message', preview: excerpt(textOf(event.parts)) };
  if (event.kind === 'artifact') {
    const { parts, name = '' } = event.artifact;
    return {
      label: event.lastChunk ? 'artifact: last chunk' : 'artifact',
      preview: excerpt(textOf(parts) || name),
    };
  }
  const { state, message } = event.status;
  return { label: `${event.kind}: ${state}`, preview: excerpt(textOf(message?.parts ?? [])) };
}

function toWireData(frame: Frame, payloads: Payload[], isProtobuf: boolean, whole: boolean): WireData {
  const bytes = typeof frame === 'string' ? Buffer.from(frame) : frame;
  const end = whole ? undefined : shownBytes;
  const [payload] = payloads;
  const json =
    payloads.length === 1 && payload?.json !== undefined
      ? payload.text || JSON.stringify(payload.json)
      : undefined;
  const isText = !isProtobuf && isUtf8(bytes);
  return {
    size: bytes.length,
    ...(isText ? { text: bytes.toString('utf8', 0, end) } : { base64: bytes.toString('base64', 0, end) }),
    json: json?.slice(0, end),
    truncated: !whole && Math.max(bytes.length, json?.length ?? 0) > shownBytes,
  };
}

/** Recorded bytes, made fit to show. */
export class Frames {
  private readonly store: TrafficStore;

  constructor({ context }: Services) {
    this.store = context.workspace.traffic;
  }

  async page(exchangeId: number, offset: number, limit: number): Promise<Page<FrameSummary>> {
    const exchange = this.store.get(exchangeId);
    const decode = await decoderOf(exchange);
    const items: FrameSummary[] = [];
    for (const { frame, index, at } of recordedFrames(this.store, exchange, offset)) {
      if (items.length === limit || index >= exchange.frameCount) break;
      items.push({
        index,
        at,
        size: Buffer.byteLength(frame),
        ...describe(exchange, frame, decode(frame)[0]),
      });
    }
    return { items, total: exchange.frameCount };
  }

  async frame(exchangeId: number, index: number, whole = false): Promise<WireData> {
    const exchange = this.store.get(exchangeId);
    const [found] = recordedFrames(this.store, exchange, index);
    if (!found) fail('not-found', 'The response has no such frame.');
    const payloads = (await decoderOf(exchange))(found.frame);
    return toWireData(found.frame, payloads, exchange.request.method === 'GRPC', whole);
  }

  async requestBody(exchangeId: number, whole = false): Promise<WireData | null> {
    const exchange = this.store.get(exchangeId);
    const body = this.store.requestBody(exchangeId);
    if (!body) return null;
    const payloads = (await decoderOf(exchange, 'request'))(body);
    return toWireData(body, payloads, exchange.request.method === 'GRPC', whole);
  }
}
