import type { JsonObject } from '../../json';
import type { AgentEvent } from '../model';
import type { OperationName, Operations, Send } from '../operation';

/** How one payload shape writes requests. Replies of every shape go through the one lenient reader. */
export interface Codec {
  /** An operation that is absent does not exist in this shape. Fields left undefined are not sent. */
  operations: { [Name in OperationName]?: { method: string; params(args: Operations[Name]): JsonObject } };
  /** What of this send the shape has no field for, so that the user can be told. */
  omits?(send: Send): (string | false)[];
  /** For a dialect whose results are not A2A. */
  readEvent?(result: unknown): AgentEvent | undefined;
}
