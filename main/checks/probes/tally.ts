import { replyRules } from '#shared/a2a/rules/index';
import type { RuleOutcome } from '#shared/a2a/rules/jury';
import type { ReplyRule } from '#shared/a2a/rules/rule';
import type { Cell } from '#shared/conformance';
import { type Finding, gravestFirst } from '#shared/finding';
import { decided } from './ledger';

const findingsPerCell = 5;
const passesKept = 3;

interface Entry {
  findings: Finding[];
  passed: number[];
  shownBy: Set<string>;
}

/** What the reply rules said of all the exchanges on one interface. */
export class Tally {
  private readonly entries = new Map<string, Entry>();

  add(outcomes: RuleOutcome[], probeId: string, exchangeId: number | undefined): void {
    for (const each of outcomes) {
      const entry: Entry = this.entries.get(each.rule) ?? { findings: [], passed: [], shownBy: new Set() };
      this.entries.set(each.rule, entry);
      if (each.outcome === 'pass') {
        if (exchangeId && entry.passed.length < passesKept) entry.passed.push(exchangeId);
        continue;
      }
      entry.shownBy.add(probeId);
      for (const finding of each.findings) {
        const first = entry.findings.find(({ message }) => message === finding.message);
        if (first) first.count = (first.count ?? 1) + (finding.count ?? 1);
        else entry.findings.push({ ...finding });
      }
    }
  }

  /** Nothing for a rule that no exchange gave anything to judge. */
  cell(rule: ReplyRule, column: string): Cell | undefined {
    const entry = this.entries.get(rule.id);
    if (!entry) return undefined;
    const sorted = entry.findings.toSorted(gravestFirst);
    const cell = decided(rule, column, sorted.slice(0, findingsPerCell));
    if (cell.outcome === 'fail') return { ...cell, shownBy: [...entry.shownBy] };
    return { ...cell, exchangeIds: [...cell.exchangeIds, ...entry.passed] };
  }
}

/** A reason is plain text, where the catalogue marks its code. */
export const unmetReason = ({ needs }: ReplyRule) => `Judged only when ${needs.replaceAll('`', '')}.`;

export const interfaceRules = replyRules.filter((rule) => rule.watch || rule.delivery);
export const cardFetchRules = replyRules.filter((rule) => rule.card);
