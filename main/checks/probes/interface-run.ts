import pLimit from 'p-limit';
import type { AgentTarget } from '#main/agents/targets';
import type { Services } from '#main/services';
import { bindingLabel, type Endpoint } from '#shared/a2a/protocol';
import type { Cell } from '#shared/conformance';
import { plural } from '#shared/format';
import { Failure, type Problem } from '#shared/problem';
import { interfaceProbes } from './catalogue';
import { type Blockage, blockageOf, ifaceAnswers, plainRead, silenceOf } from './gate';
import { decided, Halt, skipped } from './ledger';
import { Link, type Terms } from './link';
import { needsConsent, type Probe } from './probe';
import { interfaceRules, unmetReason } from './tally';
import { Trial } from './trial';

const probesAtOnce = 8;
/** Past this many, the probes that are left are not started, so that a silent agent cannot hold the run. */
const stallsAllowed = 3;

const blockages: Record<Blockage, string> = {
  unreachable: 'The interface does not answer: see iface-answers.',
  credentials: 'It needs credentials that the agent accepts: see iface-answers.',
};

/** Every row that an interface has. */
export const interfaceRows = [ifaceAnswers, ...interfaceProbes, ...interfaceRules].map(({ id }) => id);

export interface InterfaceJob {
  services: Services;
  agentId: string;
  column: string;
  endpoint: Endpoint;
  terms: Terms;
  /** A rerun leaves most probes out. */
  wants(rule: string): boolean;
  report(cells: Cell[]): void;
}

/** All the probes on one interface. */
export class InterfaceRun {
  private link: Link | undefined;
  private blockage: Blockage | undefined;
  private gate: Cell | undefined;
  private opening: Promise<Link | undefined> | undefined;

  constructor(private readonly job: InterfaceJob) {}

  /** Finds out whether the interface answers, and gives its link if it does. `earlier` are the columns to its left. */
  open(earlier: InterfaceRun[]): Promise<Link | undefined> {
    this.opening = this.knock(earlier);
    return this.opening;
  }

  private async knock(earlier: InterfaceRun[]): Promise<Link | undefined> {
    const { services, column, terms, report } = this.job;
    const { target, problem } = await this.target();
    this.link = target && new Link(services, target, terms);
    if (problem || !this.link) {
      this.blockage = problem?.code === 'missing-credentials' ? 'credentials' : 'unreachable';
      this.gate = this.failedGate(problem?.message ?? '', { fix: problem?.hint });
    } else {
      const trial = new Trial(ifaceAnswers, this.link);
      this.gate = await trial.decide(column, () => ifaceAnswers.run(trial));
      this.blockage = await blockageOf(trial).catch((error) => {
        if (error instanceof Halt) return 'unreachable' as const;
        throw error;
      });
      if (this.blockage === 'unreachable') await this.keepCertificateVerdict(trial);
    }
    if (this.blockage) {
      // A host that is down, or credentials that are lacking, is one failure however many interfaces it stops.
      await Promise.allSettled(earlier.map(({ opening }) => opening));
      const { reason, exchangeIds } = this.gate;
      const first = earlier.find(({ gate }) => gate?.outcome === 'fail' && gate.reason === reason);
      if (first)
        this.gate = {
          ...skipped(ifaceAnswers.id, column, `It fails as ${first.job.column} does.`),
          exchangeIds,
        };
    }
    report([this.gate]);
    return this.blockage ? undefined : this.link;
  }

  async probe(): Promise<void> {
    const { wants, report, terms } = this.job;
    const limit = pLimit(probesAtOnce);
    const running = interfaceProbes
      .filter(({ id }) => wants(id))
      .map((probe) => limit(async () => !terms.signal.aborted && report([await this.decide(probe)])));
    // A fault of ours in one probe must not leave the others making tasks after the clean-up.
    for (const result of await Promise.allSettled(running))
      if (result.status === 'rejected') throw result.reason;
  }

  /** Undoes what the run made, and reports what the reply rules saw. */
  async close(): Promise<void> {
    const { column, endpoint, report } = this.job;
    const { link, blockage, gate } = this;
    const left = (await link?.cleanUp()) ?? [];
    if (link?.lost) {
      const cause = silenceOf(new Trial(ifaceAnswers, link), link.lost);
      this.gate = this.failedGate(`The interface stopped answering during the run. ${cause}`, link.lost);
    }
    if (this.gate && left.length > 0) {
      const message = `The run could not cancel ${plural(left.length, 'task')} that it made: ${left.join(', ')}.`;
      const note = { rule: ifaceAnswers.id, level: 'info', message } as const;
      this.gate = { ...this.gate, findings: [...this.gate.findings, note] };
    }
    const cells = interfaceRules.map((rule) => {
      const unmet = blockage ? blockages[blockage] : unmetReason(rule);
      const reason = rule.versions.includes(endpoint.version) ? unmet : `Not a rule of ${endpoint.version}.`;
      return link?.tally.cell(rule, column) ?? skipped(rule.id, column, reason);
    });
    report(this.gate && this.gate !== gate ? [this.gate, ...cells] : cells);
  }

  /** With a credential lacking, the probes that need none still get a target. */
  private async target(): Promise<{ target?: AgentTarget; problem?: Problem }> {
    const { services, agentId, endpoint, terms } = this.job;
    const attempt = (anonymous: boolean) =>
      services.targets.of(agentId, {
        ...terms.overrides,
        ...(anonymous && { anonymous, auth: {} }),
        endpoint,
      });
    try {
      return { target: await attempt(false) };
    } catch (error) {
      // Wrong usage, such as a scheme that the card lacks, is not a finding about the agent.
      if (!(error instanceof Failure) || error.problem.code === 'invalid-input') throw error;
      const { problem } = error;
      return { problem, target: problem.code === 'missing-credentials' ? await attempt(true) : undefined };
    }
  }

  private failedGate(message: string, { fix, exchangeId }: { fix?: string; exchangeId?: number }): Cell {
    const { id, level, spec } = ifaceAnswers;
    return decided(ifaceAnswers, this.job.column, [{ rule: id, level, spec, message, fix, exchangeId }]);
  }

  /** Of a server that is not an agent, only the certificate is worth judging. */
  private async keepCertificateVerdict(trial: Trial): Promise<void> {
    if (this.job.terms.signal.aborted) return;
    const { reader, exchangeId } = await trial.use(plainRead);
    const outcomes = reader.outcomes().filter(({ rule }) => rule === 'tls-certificate');
    trial.link.tally.add(outcomes, ifaceAnswers.id, exchangeId);
  }

  private decide(probe: Probe): Cell | Promise<Cell> {
    const { column } = this.job;
    const reason = this.whyNot(probe);
    if (reason || !this.link) return skipped(probe.id, column, reason ?? blockages.unreachable);
    const trial = new Trial(probe, this.link);
    return trial.decide(column, () => probe.run(trial));
  }

  private whyNot({ versions, bindings, effect, needsNoCredentials }: Probe): string | undefined {
    const { endpoint, terms } = this.job;
    const { blockage, link } = this;
    if (!versions.includes(endpoint.version)) return `Not a rule of ${endpoint.version}.`;
    if (bindings && !bindings.includes(endpoint.binding))
      return `Not a rule of ${bindingLabel(endpoint.binding)}.`;
    if (blockage && !(blockage === 'credentials' && needsNoCredentials)) return blockages[blockage];
    if (effect !== 'none' && !terms.prompts) return needsConsent;
    return link && link.stalls >= stallsAllowed
      ? 'The agent let too many earlier probes run out of time.'
      : undefined;
  }
}
