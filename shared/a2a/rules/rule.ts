import type { ExchangeEnd, ResponseHead } from '../../api/traffic';
import type { Finding, Level } from '../../finding';
import type { ChunkFault } from '../artifacts';
import type { AgentEvent } from '../model';
import type { Operation } from '../operation';
import type { Payload } from '../payload';
import type { Endpoint } from '../protocol';

/** The call whose reply is being judged. */
export interface WatchedCall {
  endpoint: Endpoint;
  operation: Operation;
  /** The id of the JSON-RPC request. */
  requestId?: string | number;
}

/** Reports on the frame in hand. A repeated message only raises the count of its first finding. */
export type Report = (finding: Pick<Finding, 'message' | 'pointer' | 'fix'> & { level?: Level }) => void;

/** Hooks run for every frame of a stream, so each must cost the same at the millionth as at the first. */
export interface Watcher {
  head?(head: ResponseHead): void;
  /** `at` is in milliseconds since the exchange began. */
  payload?(payload: Payload, at: number): void;
  event?(event: AgentEvent, chunkFaults: ChunkFault[]): void;
  end?(end: ExchangeEnd): void;
}

export interface ReplyRule {
  id: string;
  level: Level;
  spec: string;
  summary: string;
  watch(call: WatchedCall, report: Report): Watcher;
}
