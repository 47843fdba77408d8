import type { Target } from '#main/a2a/client';
import type { Overrides } from '#main/agents/targets';
import { supports } from '#shared/a2a/codecs/index';
import { type Operation, type OperationName, operationTraits } from '#shared/a2a/operation';
import { type Endpoint, protocolLabel } from '#shared/a2a/protocol';
import type { RuleOutcome } from '#shared/a2a/rules/jury';
import type { Card } from '#shared/card/model';
import type { Cell, Prompts } from '#shared/conformance';
import type { Level } from '#shared/finding';
import { formatDuration } from '#shared/format';
import { Failure } from '#shared/problem';
import { type Answer, errorName } from './answer';
import { Halt, halt, Ledger, skip } from './ledger';
import type { Link, Request } from './link';
import { needsConsent, type ProbeInfo } from './probe';

export const cancelled = 'The run was cancelled.';

/** Something that several probes build on. It is made once, and if that fails, only its owner fails. */
export interface Fixture<Value> {
  owner: string;
  make(trial: Trial): Promise<Value>;
}

const heldBackMs = 1000;

/** A run keeps both sides busy, so a burst shows buffering only if the agent's own clock spreads its events out. */
function outcomesOf({ reader, reply }: Answer): RuleOutcome[] {
  const times = reply.timeline.map(({ timestamp = '' }) => Date.parse(timestamp)).filter(Number.isFinite);
  const isSpreadOut = (times.at(-1) ?? 0) - (times[0] ?? 0) >= heldBackMs;
  return reader
    .outcomes()
    .filter(({ rule, outcome }) => isSpreadOut || rule !== 'stream-buffered' || outcome !== 'fail');
}

const isLeak = ({ rule, outcome }: RuleOutcome) => rule === 'error-leak' && outcome === 'fail';

/** One probe on one interface. */
export class Trial extends Ledger {
  readonly endpoint: Endpoint;
  readonly card: Card;
  private readonly oddAnswers: { answer: Answer; request: Request }[] = [];

  constructor(
    probe: ProbeInfo,
    readonly link: Link,
  ) {
    super(probe);
    this.endpoint = link.target.endpoint;
    this.card = link.target.card;
  }

  get isCurrent(): boolean {
    return this.endpoint.version === '1.0';
  }

  get prompts(): Prompts {
    return this.link.terms.prompts ?? skip(needsConsent);
  }

  /** Whether the version has this operation. */
  has(name: OperationName): boolean {
    return supports(this.endpoint, name);
  }

  /** The same interface with other credentials, and none of the saved ones. */
  as({ auth, headers }: Pick<Overrides, 'auth' | 'headers'> = {}): Promise<Target> {
    const { services, target, terms } = this.link;
    const { settings } = terms.overrides ?? {};
    const overrides = { settings, endpoint: target.shownEndpoint, anonymous: true, auth, headers };
    return services.targets.of(target.agentId, overrides).catch((error) => {
      throw error instanceof Failure ? new Halt(error.message) : error;
    });
  }

  /** Gives whatever came, even nothing. */
  async attempt(operation: Operation, request: Request = {}): Promise<Answer> {
    const { link } = this;
    const { action } = operationTraits[operation.name];
    if (link.terms.signal.aborted) skip(cancelled);
    // Consent is enforced here too, so that no probe can send by mistake.
    if (('message' in operation || operation.name === 'createPush') && !link.terms.prompts)
      skip(needsConsent);
    if (link.lost) skip('The interface stopped answering: see iface-answers.');
    if (!this.has(operation.name)) skip(`${protocolLabel(this.endpoint)} has no way to ${action}.`);
    if (link.missing.has(operation.name)) skip(`The interface cannot ${action}: see iface-answers.`);

    const answer = await link.call(operation, request);
    if (answer.exchangeId) this.exchangeIds.add(answer.exchangeId);
    if (link.terms.signal.aborted) skip(cancelled);
    if (request.odd) this.oddAnswers.push({ answer, request });
    if (!request.odd && !request.unjudged) this.applyRules(answer);
    // A leak is one whatever was asked, and a malformed request is the likeliest to bring it out.
    this.tally(answer, answer.reader.outcomes().filter(isLeak));
    return answer;
  }

  /** Counts what the reply rules say of it, besides a leak, which always counts. */
  applyRules(answer: Answer): void {
    const outcomes = outcomesOf(answer).filter((outcome) => !isLeak(outcome));
    this.tally(answer, outcomes);
  }

  override async decide(column: string, work: () => Promise<void>): Promise<Cell> {
    const cell = await super.decide(column, work);
    const tried: Cell['tried'] = {};
    for (const { answer, request } of this.oddAnswers) {
      const { exchangeId } = answer;
      if (exchangeId && request.odd) tried[exchangeId] = request.odd;
      // An error page, or a bad message that was taken and echoed, is one fault however many rules it breaks.
      const isFaulted = cell.findings.some((finding) => finding.exchangeId === exchangeId);
      // A firewall may forbid what looks malformed, which says nothing of credentials.
      if (!isFaulted && !request.unjudged && !answer.refusesCaller) this.applyRules(answer);
    }
    return this.oddAnswers.length > 0 ? { ...cell, tried } : cell;
  }

  /** Gives an answer that can be judged, or halts. */
  async call(operation: Operation, request: Request = {}): Promise<Answer> {
    return this.judgeable(await this.attempt(operation, request), request);
  }

  async judgeable(answer: Answer, request: Request = {}): Promise<Answer> {
    const { link } = this;
    const { operation } = answer.reader.call;
    const { action } = operationTraits[operation.name];
    if (!answer.arrived) {
      if (!(await link.isAlive())) skip('The interface stopped answering: see iface-answers.');
      const code = answer.problem?.code;
      if (code !== 'timeout' && code !== 'cancelled')
        halt(`A call to ${action} broke off. ${answer.problem?.message}`, answer);
      link.stalls++;
      const ms = request.ms ?? ('message' in operation ? link.terms.workMs : link.terms.readMs);
      halt(`A call to ${action} got no whole answer in ${formatDuration(ms)}.`, answer);
    }
    if (answer.isBusy) skip('The agent limits the rate of calls.');
    if (answer.refusesCaller && !request.target) skip(`These credentials may not ${action}.`);
    return answer;
  }

  /** `what` begins a sentence, such as "Getting an unknown task". The first reason is the one to name. */
  expectError(answer: Answer, what: string, reasons: [string, ...string[]], level?: Level): boolean {
    const message = `${what} gave ${answer.outcome}, not ${errorName(reasons[0])}.`;
    return this.expect(answer.is(...reasons), message, answer, level);
  }

  /** Halts unless it worked. */
  async succeed(what: string, operation: Operation, request?: Request): Promise<Answer> {
    const answer = await this.call(operation, request);
    if (!answer.ok) halt(`${what} gave ${answer.outcome}.`, answer);
    return answer;
  }

  async use<Value>(fixture: Fixture<Value>): Promise<Value> {
    const { fixtures } = this.link;
    if (!fixtures.has(fixture)) fixtures.set(fixture, this.make(fixture));
    const made = await (fixtures.get(fixture) as ReturnType<typeof this.make<Value>>);
    for (const id of made.exchangeIds) this.exchangeIds.add(id);
    if ('value' in made) return made.value;
    const { error } = made;
    const isOwners = error instanceof Halt && error.proof && fixture.owner !== this.probe.id;
    throw isOwners ? new Halt(`${error.message} See ${fixture.owner}.`) : error;
  }

  private tally({ isBusy, exchangeId }: Answer, outcomes: RuleOutcome[]): void {
    if (!isBusy) this.link.tally.add(outcomes, this.probe.id, exchangeId);
  }

  private make<Value>(fixture: Fixture<Value>) {
    const maker = new Trial(this.probe, this.link);
    const { exchangeIds } = maker;
    return fixture.make(maker).then(
      (value) => ({ value, exchangeIds }),
      (error: unknown) => ({ error, exchangeIds }),
    );
  }
}
