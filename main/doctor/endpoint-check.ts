import { versionRemedies } from '#main/a2a/verdict';
import { atOrigin, dropsTls, isSameEndpoint } from '#shared/a2a/choose-endpoint';
import { bindingLabel, type Endpoint, protocolLabel, type Version } from '#shared/a2a/protocol';
import type { Step, StepName } from '#shared/diagnosis';
import type { Problem } from '#shared/problem';
import { parseAddress } from '#shared/url';
import { addressGuesses, bestOf, differenceOf, protocolGuesses, schemeGuesses, withFound } from './guesses';
import type { Patient } from './patient';
import { inventedTask, type Probe, type Prober } from './prober';
import { connectionStage, connectionSteps, failed, passed, skipped } from './steps';

/** The steps from the advertised address on, for one endpoint. */
export class EndpointCheck {
  private readonly endpoint: Endpoint;
  private readonly cardUrl: URL | undefined;

  constructor(
    private readonly prober: Prober,
    private readonly target: Patient,
    private readonly url: URL,
  ) {
    this.endpoint = target.shownEndpoint;
    this.cardUrl = target.cardUrl;
  }

  /** `alone` says that no card was fetched, so the first three steps are this endpoint's. */
  async run(alone: boolean): Promise<Step[]> {
    const inClear = await this.checkEncryption();
    if (inClear) return [inClear];
    const probe = await this.prober.own();
    const verifies = !this.target.network?.skipTlsVerification;
    const connection = alone ? connectionSteps(this.url, probe.problem, verifies) : [];
    const notes = this.target.notices.map(({ message }) => message);
    const reached = passed('address', [`${this.url.origin} can be reached.`, ...notes].join(' '));
    return [...connection, reached, ...(await this.explain(probe, alone))];
  }

  /** Comes first, so that the doctor itself sends no credential in clear where TLS is to be had. */
  private async checkEncryption(): Promise<Step | undefined> {
    const { endpoint, url, cardUrl } = this;
    if (!cardUrl || !dropsTls(endpoint, url, cardUrl)) return undefined;
    const found = bestOf(await this.prober.guessAll([atOrigin(endpoint, url, cardUrl)]));
    const message = `The card came over TLS, but calls go to ${url.origin}, which is not encrypted.`;
    return found && failed('address', withFound({ code: 'no-endpoint', message }, endpoint, found));
  }

  private async explain({ answer, problem }: Probe, alone: boolean): Promise<Step[]> {
    if (!problem || answer === 'speaks') return this.understood();
    if (answer === 'guarded') {
      const hidden = (name: StepName) => skipped(name, 'Cannot be seen until the credentials are accepted.');
      return [hidden('path'), hidden('binding'), hidden('version'), failed('auth', problem)];
    }
    if (answer === 'broken') {
      const hint =
        'The server fails even on a simple read. Look in its log, and in that of any proxy before it.';
      return [failed('path', { ...problem, hint: problem.hint ?? hint })];
    }
    if (answer === 'unknown-method') return this.findVersion(problem);
    if (answer === 'unreached') return [await this.findOrigin(problem, alone)];
    if (answer === 'no-route' && (await this.listsTasks())) return this.understood();
    return this.findRoute(problem, answer === 'no-route' ? 'path' : 'binding');
  }

  private get routed(): Step[] {
    return [
      passed('path', `${this.url.pathname} takes calls.`),
      passed('binding', `It answers in ${bindingLabel(this.endpoint.binding)}.`),
    ];
  }

  private async understood(): Promise<Step[]> {
    const older = await this.olderVersion();
    const message = `It does not know the methods of ${this.endpoint.version}, but knows those of 0.1.`;
    if (older) return [...this.routed, this.wrongVersion({ code: 'agent-error', message }, older)];
    return [
      ...this.routed,
      passed('version', `It understands a ${this.endpoint.version} call.`),
      passed('auth', 'It let a read through.'),
    ];
  }

  /** 0.1 has `tasks/get` too. Of the reads, only that of a push config has another name there. */
  private async olderVersion(): Promise<Version | undefined> {
    const { binding, version } = this.endpoint;
    if (binding !== 'jsonrpc' || (version !== '0.3' && version !== '0.2')) return undefined;
    return (await this.isFirstVersion(version)) ? '0.1' : undefined;
  }

  private async isFirstVersion(later: Version): Promise<boolean> {
    const read = { name: 'getPush', ...inventedTask(), configId: crypto.randomUUID() } as const;
    if ((await this.prober.own(later, read)).answer !== 'unknown-method') return false;
    return (await this.prober.own('0.1', read)).answer === 'speaks';
  }

  /** On REST, a bare 404 may also be how an agent says that it has no such task. */
  private async listsTasks(): Promise<boolean> {
    const { binding, version } = this.endpoint;
    if (binding !== 'http+json' || version !== '1.0') return false;
    const filter = { contextId: crypto.randomUUID(), pageSize: 1 };
    return (await this.prober.own(version, { name: 'list', filter })).answer === 'speaks';
  }

  private wrongVersion(problem: Problem, version: Version): Step {
    const { endpoint } = this;
    return failed(
      'version',
      withFound(problem, endpoint, { endpoint: { ...endpoint, version }, answer: 'speaks' }),
    );
  }

  private async findVersion(problem: Problem): Promise<Step[]> {
    const remedies = versionRemedies(this.endpoint);
    for (const { version } of remedies.map(({ endpoint }) => endpoint)) {
      if ((await this.prober.own(version)).answer !== 'speaks') continue;
      const isFirst =
        version === '0.3' && this.endpoint.binding === 'jsonrpc' && (await this.isFirstVersion(version));
      return [...this.routed, this.wrongVersion(problem, isFirst ? '0.1' : version)];
    }
    // A bare 400 is no sign of A2A: a TLS port gives it to plain HTTP too.
    if (!problem.reason) return this.findRoute(problem, 'path');
    const message =
      'It knows no way to get a task in any version, so only a message can show which it speaks.';
    const hint = `If it refuses a ${this.endpoint.version} message, try another version.`;
    return [...this.routed, { ...skipped('version', message), hint, remedies }];
  }

  /** The card's other interfaces, which are a way round whatever is wrong with this one. */
  private get otherInterfaces(): Endpoint[] {
    const offered = this.target.offered;
    const isNear = ({ url }: Endpoint) =>
      [this.url.hostname, this.cardUrl?.hostname].includes(parseAddress(url)?.hostname);
    return offered.filter((each) => isNear(each) && !isSameEndpoint(each, this.endpoint)).slice(0, 6);
  }

  private async findOrigin(problem: Problem, alone: boolean): Promise<Step> {
    const { endpoint, cardUrl, target } = this;
    const stage = alone ? (connectionStage(problem) ?? 'address') : 'address';
    const message = [problem.message, ...target.notices.map((notice) => notice.message)].join(' ');
    const noted = { ...problem, message, remedies: target.notices.flatMap(({ remedies = [] }) => remedies) };
    // The way past a certificate is to trust it, and never to do without TLS.
    if (problem.code === 'tls') return failed(stage, noted);
    const guesses = [
      ...(problem.code === 'not-tls' ? schemeGuesses(endpoint) : []),
      ...addressGuesses(endpoint, cardUrl, false),
      ...this.otherInterfaces,
    ];
    const found = bestOf(await this.prober.guessAll(guesses));
    return failed(stage, found ? withFound(noted, endpoint, found) : noted);
  }

  private async findRoute(problem: Problem, suspect: StepName): Promise<Step[]> {
    const { endpoint, cardUrl, url } = this;
    const isOtherProtocol = (guess: Endpoint) => protocolLabel(guess) !== protocolLabel(endpoint);
    const protocols = protocolGuesses(endpoint.url).filter(isOtherProtocol);
    const addresses = addressGuesses(endpoint, cardUrl, true);
    const guesses = [
      ...(url.protocol === 'http:' && url.port ? schemeGuesses(endpoint) : []),
      ...(suspect === 'binding' ? [...protocols, ...addresses] : [...addresses, ...protocols]),
      ...this.otherInterfaces,
    ];
    const found = bestOf(await this.prober.guessAll(guesses));
    if (!found) return [failed(suspect, problem)];
    return [failed(differenceOf(endpoint, found.endpoint), withFound(problem, endpoint, found))];
  }
}
