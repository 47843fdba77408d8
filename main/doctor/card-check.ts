import { discover } from '#main/discovery/discover';
import type { NetworkOptions } from '#main/net/request';
import type { Services } from '#main/services';
import { protocolLabel } from '#shared/a2a/protocol';
import type { Attempt } from '#shared/api/agents';
import type { Step } from '#shared/diagnosis';
import type { Problem } from '#shared/problem';
import { bestOf, protocolGuesses, withOtherScheme } from './guesses';
import { isAgent, Prober } from './prober';
import { connectionStage, connectionSteps, failed, passed } from './steps';

/** How a search for a card went. A card from a file has no attempts. */
export interface CardSearch {
  attempts: Attempt[];
  problem?: Problem;
}

/** The steps up to the card, read from a search for it. Where that failed, it looks further. */
export class CardCheck {
  constructor(
    private readonly services: Services,
    private readonly network: NetworkOptions,
    private readonly signal?: AbortSignal,
  ) {}

  async run({ attempts, problem }: CardSearch): Promise<Step[]> {
    // An address typed with no scheme was tried under both, and one of them tells more.
    const telling =
      attempts.find(({ outcome }) => outcome === 'card') ??
      attempts.find(({ detail }) => detail === problem?.message) ??
      attempts.find(({ status }) => status && status !== 400) ??
      attempts[0];
    if (!telling) return problem ? [failed('card', problem)] : [];
    const url = new URL(telling.url);
    const connection = connectionSteps(url, problem, !this.network.skipTlsVerification);
    if (!problem) return [...connection, passed('card', `It is at ${telling.url}.`)];
    return [...connection, await this.explain(problem, new URL(url.origin + url.pathname), attempts)];
  }

  private async explain(problem: Problem, url: URL, attempts: Attempt[]): Promise<Step> {
    const step = failed(connectionStage(problem) ?? 'card', problem);
    if (problem.code === 'other-agent') return { ...step, cardUrl: attempts.at(-1)?.url };
    // A TLS port hangs up on plain HTTP, or answers 400.
    const turnedAway = attempts.every(({ status }) => status === undefined || status === 400);
    const mayBeTls =
      url.protocol === 'http:' && turnedAway && ['reset', 'bad-reply', 'no-card'].includes(problem.code);
    const otherScheme = (mayBeTls || problem.code === 'not-tls') && (await this.tryOtherScheme(problem, url));
    if (otherScheme) return otherScheme;
    if (!['no-card', 'bad-reply', 'reset'].includes(problem.code)) return step;
    return (await this.tryAsEndpoint(problem, url)) ?? step;
  }

  private async tryOtherScheme(cause: Problem, url: URL): Promise<Step | undefined> {
    const { signal } = this;
    const network = { ...this.network, anonymous: true };
    const other = withOtherScheme(url);
    const { attempts, found, problem } = await discover(this.services.context.net, other, {
      fetchOptions: () => ({ network, signal }),
    });
    if (problem?.code !== 'tls' && attempts.every(({ status }) => status === undefined)) return undefined;
    const message =
      other.protocol === 'https:' ? `${url.host} expects TLS, and got plain HTTP.` : cause.message;
    const hint = found ? `There is a card at ${found.url}.` : `It answers at ${other.origin}.`;
    return { ...failed('tls', { ...cause, message, hint, cliHint: undefined }), cardUrl: other.href };
  }

  /** Some agents serve no card, as one with only a gRPC port cannot. */
  private async tryAsEndpoint(problem: Problem, url: URL): Promise<Step | undefined> {
    const guesses = protocolGuesses(url.href);
    const [endpoint] = guesses;
    if (!endpoint) return undefined;
    const prober = new Prober(
      this.services.client,
      { endpoint, network: this.network, silenceMs: 0 },
      this.signal,
    );
    const found = bestOf((await prober.guessAll(guesses)).filter(isAgent))?.endpoint;
    if (!found) return undefined;
    return failed('card', {
      ...problem,
      hint: `It serves no card, but an agent answers there on ${protocolLabel(found)}.`,
      cliHint: undefined,
      remedies: [{ label: 'Call it with no card', endpoint: found }],
    });
  }
}
