import type { Cell } from '#shared/conformance';
import type { Finding, Level } from '#shared/finding';
import type { ProbeInfo } from './probe';

/** Whatever came from an exchange. */
export interface Proof {
  exchangeId?: number;
  /** For a failure whose cure is not simply to keep the rule. */
  fix?: string;
}

/** Ends a probe early: as a failure when it has proof, and otherwise as a skip. */
export class Halt extends Error {
  constructor(
    message: string,
    readonly proof?: Proof,
  ) {
    super(message);
  }
}

export function skip(reason: string): never {
  throw new Halt(reason);
}

export function halt(message: string, proof: Proof): never {
  throw new Halt(message, proof);
}

export function skipped(rule: string, column: string, reason: string): Cell {
  return { rule, column, outcome: 'skipped', reason, findings: [], exchangeIds: [] };
}

/** An info finding fails only a rule that is itself advice. Under any other it is a note. */
export function decided(rule: { id: string; level: Level }, column: string, findings: Finding[]): Cell {
  const fault = findings.find(({ level }) => level !== 'info' || rule.level === 'info');
  const exchangeIds = [...new Set(findings.flatMap(({ exchangeId }) => exchangeId ?? []))];
  const outcome = fault ? 'fail' : 'pass';
  return { rule: rule.id, column, outcome, reason: fault?.message, findings, exchangeIds };
}

/** What one probe has established. A probe that compared nothing with the specification cannot pass. */
export class Ledger {
  readonly exchangeIds = new Set<number>();
  private readonly findings: Finding[] = [];
  private readonly untried = new Set<string>();
  private tested = false;

  constructor(readonly probe: ProbeInfo) {}

  /** `message` says what is wrong when it does not hold. */
  expect(holds: boolean, message: string, proof: Proof, level = this.probe.level): boolean {
    this.tested = true;
    if (!holds && !this.findings.some((finding) => finding.message === message)) {
      const { id, spec } = this.probe;
      this.findings.push({ rule: id, level, message, spec, fix: proof.fix, exchangeId: proof.exchangeId });
    }
    return holds;
  }

  /** For a rule that an agent can be seen to keep, but never to break. */
  confirm(): void {
    this.tested = true;
  }

  /** A part of the rule whose precondition is not met. */
  omit(reason: string): void {
    this.untried.add(reason);
  }

  /** Runs parts side by side. One that halts does not end the others, and none outlives the probe. */
  async parts(...parts: (() => Promise<unknown>)[]): Promise<void> {
    for (const result of await Promise.allSettled(parts.map((part) => part()))) {
      if (result.status === 'fulfilled') continue;
      const reason = this.take(result.reason);
      if (reason) this.omit(reason);
    }
  }

  each<Item>(items: readonly Item[], work: (item: Item) => Promise<unknown>): Promise<void> {
    return this.parts(...items.map((item) => () => work(item)));
  }

  async decide(column: string, work: () => Promise<void>): Promise<Cell> {
    const skipReason = await work().catch((error) => this.take(error));
    const cell = decided(this.probe, column, this.findings);
    const exchangeIds = [...new Set([...cell.exchangeIds, ...this.exchangeIds])];
    if (cell.outcome === 'fail') return { ...cell, exchangeIds };
    const untried = [...this.untried].join(' ');
    if (this.tested && !skipReason) return { ...cell, exchangeIds, reason: untried || undefined };
    return {
      ...cell,
      exchangeIds,
      outcome: 'skipped',
      reason: skipReason || untried || 'Nothing came up to judge.',
    };
  }

  /** Records a failure, or gives the reason for a skip. */
  private take(error: unknown): string | undefined {
    if (!(error instanceof Halt)) throw error;
    if (!error.proof) return error.message;
    this.expect(false, error.message, error.proof);
    return undefined;
  }
}
