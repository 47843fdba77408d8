import type { Frame } from '#main/net/framing';
import type { EncodedRequest } from '#shared/a2a/codecs/index';
import type { Operation } from '#shared/a2a/operation';
import { bodyPayloads, type Payload, ssePayloads } from '#shared/a2a/payload';
import type { Version } from '#shared/a2a/protocol';
import type { HeaderList } from '#shared/api/traffic';

interface Call extends EncodedRequest {
  url: URL;
  version: Version;
  operation: Operation;
  /** For writing a request a second time. */
  requestId?: string;
}

export interface WireCall {
  method: string;
  url: string;
  headers: HeaderList;
  body?: Buffer;
  requestId?: string;
  /** The verb to try once more when this one finds no route. */
  otherMethod?: string;
}

export type FrameDecoder = (frame: Frame) => Payload[];

/** How one binding puts a call on the wire, and takes its frames off. */
export interface BindingCodec {
  write(call: Call): WireCall;
  /** For the frames that a call to this URL sends or gets. */
  decoder(url: string, direction?: 'request' | 'response'): FrameDecoder;
}

const utf8 = new TextDecoder();

export const decodeHttpFrame: FrameDecoder = (frame) =>
  typeof frame === 'string' ? ssePayloads(frame) : bodyPayloads(utf8.decode(frame));
