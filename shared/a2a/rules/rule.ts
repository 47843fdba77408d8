import type { Delivery, ExchangeEnd, HeaderList, ResponseHead } from '../../api/traffic';
import type { Finding, Level } from '../../finding';
import type { ChunkFault } from '../artifacts';
import type { AgentEvent, EarlierTask, TaskState } from '../model';
import type { Operation } from '../operation';
import type { Payload } from '../payload';
import { type Endpoint, type Version, versions } from '../protocol';
import type { Node, Outline } from './outline';
import type { Refusal } from './refusal';

/** The call whose reply is being judged. */
export interface JudgedCall {
  endpoint: Endpoint;
  /** Absent for an edited request that names none. Its results are then not judged. */
  operation?: Operation;
  /** The id of the JSON-RPC request. */
  requestId?: string | number;
  /** Whether the card has a security scheme. Absent when there is no card. */
  declaresAuth?: boolean;
  earlier?: EarlierTask;
}

export interface WatchedCall extends JudgedCall {
  operation: Operation;
}

/** The reply so far. Times are in milliseconds since the exchange began. */
export interface Progress {
  head?: ResponseHead;
  refused: boolean;
  payloads: number;
  /** Of the events before the one in hand. */
  events: number;
  firstEventAt: number;
  lastEventAt: number;
  /** The task's state before the event in hand. */
  state?: TaskState;
}

/** `pointer` leads into the frame in hand. A repeated message only raises the count of its first finding. */
export type Fault = Pick<Finding, 'message' | 'pointer' | 'fix' | 'frame'> & { level?: Level };

/** Nothing when there was nothing to judge, which is not the same as `pass`. */
export type Verdict = Fault | readonly Fault[] | undefined;

export const pass: readonly Fault[] = [];

/**
 * Each hook must cost the same at the millionth frame as at the first. None sees a chunk that differs only
 * in its text from a faultless chunk just before it.
 */
export interface Watcher {
  head?(head: ResponseHead): Verdict;
  payload?(payload: Payload): Verdict;
  result?(outline: Outline): Verdict;
  /** Each task, status, message, artifact, part and update in a result. */
  node?(node: Node): Verdict;
  event?(event: AgentEvent, pointer: string, chunkFaults: ChunkFault[]): Verdict;
  refusal?(refusal: Refusal): Verdict;
  end?(end: ExchangeEnd): Verdict;
}

/** A request that gave a card, or that failed before any response. */
export interface CardExchange extends Pick<ExchangeEnd, 'problem'> {
  url: string;
  head?: ResponseHead;
}

export interface PushCall extends Delivery {
  version: Version;
  headers: HeaderList;
  payload?: Payload;
}

export interface ReplyRule {
  id: string;
  level: Level;
  spec: string;
  versions: readonly Version[];
  summary: string;
  /** Completes "Judged when …", and is the reason for a skip. */
  needs: string;
  watch?(call: JudgedCall, progress: Readonly<Progress>): Watcher | undefined;
  card?(exchange: CardExchange): Verdict;
  delivery?(call: PushCall): Verdict;
}

/** A gateway follows no released version, so only what is below A2A applies to it. */
export const anyProtocol = versions;
export const allVersions: Version[] = ['1.0', '0.3', '0.2', '0.1'];
export const since02: Version[] = ['1.0', '0.3', '0.2'];
export const only10: Version[] = ['1.0'];
