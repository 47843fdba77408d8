import { readCard } from '../../card/read';
import type { Finding } from '../../finding';
import { isObject } from '../../json';
import { isLocalHost } from '../../url';
import type { Version } from '../protocol';
import { replyRules } from './index';
import type { CardExchange, PushCall, ReplyRule, Verdict } from './rule';

/** A stream can break a rule in endless different ways. */
const findingsPerRule = 5;

/** A rule whose precondition never came up has no outcome, and so never counts as passed. */
export interface RuleOutcome {
  rule: string;
  outcome: 'pass' | 'fail';
  findings: Finding[];
}

/** Gathers what the rules say of one exchange. */
export class Jury {
  readonly findings: Finding[] = [];
  readonly rules: ReplyRule[];
  /** Every fault so far, repeats included. */
  faultCount = 0;
  exchangeId: number | undefined;
  frame: number | undefined;
  private readonly exercised = new Map<ReplyRule, Finding[]>();

  constructor(version: Version) {
    this.rules = replyRules.filter(({ versions }) => versions.includes(version));
  }

  hear(rule: ReplyRule, verdict: Verdict): void {
    if (!verdict) return;
    const found = this.exercised.get(rule) ?? [];
    this.exercised.set(rule, found);
    for (const fault of 'message' in verdict ? [verdict] : verdict) {
      this.faultCount++;
      const first = found.find(({ message }) => message === fault.message);
      if (first) {
        first.count = (first.count ?? 1) + 1;
      } else if (found.length < findingsPerRule) {
        const { exchangeId, frame } = this;
        const finding = { rule: rule.id, level: rule.level, spec: rule.spec, exchangeId, frame, ...fault };
        found.push(finding);
        this.findings.push(finding);
      }
    }
  }

  outcomes(): RuleOutcome[] {
    return Array.from(this.exercised, ([{ id }, findings]) => ({
      rule: id,
      outcome: findings.length > 0 ? 'fail' : 'pass',
      findings,
    }));
  }
}

/** `card` is the JSON that came. Caching and hardening are advice on a local host, where nobody needs them. */
export function judgeCardFetch(exchange: CardExchange, card: unknown, exchangeId?: number): Jury {
  const jury = new Jury(isObject(card) && readCard(card).protocolVersion === '1.0' ? '1.0' : '0.3');
  jury.exchangeId = exchangeId;
  for (const rule of jury.rules) jury.hear(rule, rule.card?.(exchange));
  if (isLocalHost(new URL(exchange.url).hostname))
    for (const finding of jury.findings) finding.level = 'info';
  return jury;
}

/** Its pointers lead into the request's body. */
export function deliveryFindings(call: PushCall, exchangeId?: number): Finding[] {
  const jury = new Jury(call.version);
  jury.exchangeId = exchangeId;
  for (const rule of jury.rules) jury.hear(rule, rule.delivery?.(call));
  return jury.findings;
}
