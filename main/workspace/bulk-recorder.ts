import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Recorder, Recording } from '#main/net/request';
import type { Purpose, RequestHead } from '#shared/api/traffic';
import type { ExchangeSoFar } from './traffic-store';
import type { Workspace } from './workspace';

const idsAtOnce = 100;
/** Past this, an exchange is written as it arrives, like any other. */
const heldBytes = 256 * 1024;

interface Held {
  exchange: ExchangeSoFar;
  batches: Parameters<Recording['append']>[];
}

/**
 * For the many small exchanges of a scan or a check, where four commits for each would be a third of the work.
 * It holds an exchange until it has ended, and writes many in one commit. A kill loses what is held, so a
 * workspace that is kept gets only reads this way, and what is learnt from them is stored through `commit`.
 */
export class BulkRecorder implements Recorder {
  private lastId = 0;
  private idsLeft = 0;
  private ended: Held[] = [];
  private alongside: (() => void)[] = [];
  private committing: Promise<void> | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly now: () => number,
    private readonly changed: () => void,
  ) {}

  begin(purpose: Purpose, request: RequestHead, body?: Buffer): Recording {
    const exchange: ExchangeSoFar = { id: this.nextId(), startedAt: this.now(), purpose, request, body };
    const held: Held = { exchange, batches: [] };
    let size = 0;
    let direct: Recording | undefined;
    return {
      id: exchange.id,
      startedAt: exchange.startedAt,
      respond: (head) => {
        exchange.response = head;
      },
      append: (...batch) => {
        if (direct) return direct.append(...batch);
        held.batches.push(batch);
        size += batch[0].length;
        if (size > heldBytes) direct = this.write(held, this.changed);
      },
      end: (end) => {
        if (direct) return direct.end(end);
        exchange.end = end;
        this.ended.push(held);
      },
    };
  }

  /** Stores the exchanges that have ended, and what `alongside` writes. Callers in one turn share a commit. */
  commit(alongside?: () => void): Promise<void> {
    if (alongside) this.alongside.push(alongside);
    this.committing ??= nextTurn().then(() => this.commitNow());
    return this.committing;
  }

  /** Stores only these of the exchanges that have ended, and forgets the rest. */
  commitOnly(ids: Set<number | undefined>): void {
    this.ended = this.ended.filter(({ exchange }) => ids.has(exchange.id));
    this.commitNow();
  }

  private commitNow(): void {
    const { db } = this.workspace;
    const { ended, alongside } = this;
    this.committing = undefined;
    this.alongside = [];
    if (ended.length + alongside.length === 0) return;

    // An agent that was removed in the meantime takes its traffic with it.
    const isWanted = ({ exchange: { purpose } }: Held) =>
      !purpose.agentId || db.get('SELECT 1 FROM agents WHERE id = ?', purpose.agentId);
    db.transaction(() => {
      for (const held of ended.filter(isWanted)) this.write(held);
      for (const write of alongside) write();
    });
    this.ended = [];
    this.changed();
  }

  private write({ exchange, batches }: Held, changed = () => {}): Recording {
    const recording = this.workspace.traffic.record(exchange, changed);
    for (const batch of batches) recording.append(...batch);
    return recording;
  }

  private nextId(): number {
    if (this.idsLeft === 0) {
      this.lastId = this.workspace.traffic.reserveIds(idsAtOnce);
      this.idsLeft = idsAtOnce;
    }
    this.idsLeft--;
    return this.lastId - this.idsLeft;
  }
}
