import { networkOptionsOf } from '#main/agents/card-access';
import type { Services } from '#main/services';
import type { Verification } from '#shared/card/signature';
import { Failure, fail } from '#shared/problem';
import { isRefreshable, type Waiver } from '#shared/review';
import { isWebUrl, parseAddress } from '#shared/url';
import type { Result } from './report/model';
import { cardResult } from './results';
import { shownAddress } from './shown-address';

/** Approval, waivers and signatures of the saved agents. */
export class Reviews {
  constructor(private readonly services: Services) {}

  private get store() {
    return this.services.agents.reviews;
  }

  async approve(agentId: string, cardId: number | undefined): Promise<void> {
    if (!this.store.approve(agentId, cardId))
      fail('not-found', 'That agent has no such version of its card.');
    await this.services.agents.assess(agentId);
  }

  async waive(agentId: string, waiver: Omit<Waiver, 'id'>): Promise<void> {
    const reason = waiver.reason.trim();
    if (!reason) fail('invalid-input', 'A waiver needs a reason.', 'Say why this finding is acceptable.');
    this.store.addWaiver(agentId, { ...waiver, reason }, this.services.context.now());
    await this.services.agents.assess(agentId);
  }

  async unwaive(agentId: string, waiverId: number): Promise<void> {
    this.store.removeWaiver(agentId, waiverId);
    await this.services.agents.assess(agentId);
  }

  /** Verifies with this key or key set URL, and keeps it. With none, uses the key set that the card names. */
  async trust(agentId: string, typed: string, signal?: AbortSignal): Promise<void> {
    const key = await keyToKeep(typed.trim());
    await this.check(agentId, key, { asked: true, signal });
  }

  /** Checks the signature again, if the card has one or a key is kept for it. */
  async verify(agentId: string, signal?: AbortSignal): Promise<void> {
    const key = this.store.trustedKey(agentId);
    if (!key && this.services.agents.load(agentId).card.signatureCount === 0) return;
    await this.check(agentId, key, { asked: false, signal });
  }

  /** Fetches the card again, and checks the signature of a new one. */
  async refresh(agentId: string, signal?: AbortSignal): Promise<{ changed: boolean }> {
    const { agents, demo, intake } = this.services;
    const { source, cardId } = agents.record(agentId);
    await (source.kind === 'demo' ? demo.add() : intake.refresh(agentId, signal));
    const changed = agents.record(agentId).cardId !== cardId;
    if (changed) await this.verify(agentId, signal);
    return { changed };
  }

  /** Fetches the card again if it can, and judges it anew though it is unchanged: keys and rules change too. */
  async validate(agentId: string, signal?: AbortSignal): Promise<{ changed: boolean }> {
    const { agents } = this.services;
    if (!isRefreshable(agents.record(agentId).source)) await agents.assess(agentId);
    else if ((await this.refresh(agentId, signal)).changed) return { changed: true };
    await this.verify(agentId, signal);
    return { changed: false };
  }

  /** What is known of the agent now. It makes no request. */
  async result(agentId: string, target?: string): Promise<Result> {
    const { agents } = this.services;
    const loaded = agents.load(agentId);
    const { record, document, fetch } = loaded;
    const { name, source, cardId } = record;
    if (!document) {
      const why =
        source.kind === 'url' ? 'has no card yet: refresh it' : 'was saved as an endpoint with no card';
      const error = record.refreshProblem ?? ({ code: 'no-card', message: `"${name}" ${why}.` } as const);
      return {
        target: target ?? name,
        source: 'url' in source ? source.url : undefined,
        findings: [],
        error,
      };
    }
    const from = source.kind === 'file' ? source.name : fetch?.url;
    return {
      ...cardResult(target ?? name, from, document, agents.findings(loaded)),
      name,
      error: record.refreshProblem,
      signature: this.store.verification(cardId),
      drift: await agents.drift(loaded),
    };
  }

  /** When the user `asked`, the key is new: it is kept if it can be read, and refused if it cannot. */
  private async check(
    agentId: string,
    key: string | undefined,
    { asked, signal }: { asked: boolean; signal?: AbortSignal },
  ): Promise<void> {
    const { agents, context } = this.services;
    const { checkSignature, keySetReader } = await import('./signatures');
    const { record, document, fetch } = agents.load(agentId);
    if (!document || record.cardId === undefined) fail('no-card', 'This agent has no card to verify.');
    const network = networkOptionsOf(record.settings);
    const readKeySet = keySetReader(context.net, { agentId, network, signal });

    let result: Verification;
    try {
      const keys = key ? [isWebUrl(key) ? await readKeySet(key) : key] : [];
      result = await checkSignature(document, { keys, readKeySet, sourceUrl: fetch?.url, anywhere: asked });
    } catch (error) {
      if (asked || !(error instanceof Failure)) throw error;
      // A kept key that cannot be read must not let a changed card pass.
      const { failed } = await import('#shared/card/signature');
      result = failed(`The trusted key could not be read. ${error.message}`);
    }
    if (signal?.aborted) fail('cancelled', 'The check was cancelled.');
    // A check that could not be made says less than an earlier one of the same bytes.
    if (!asked && result.outcome === 'skipped' && this.store.verification(record.cardId)) return;
    if (asked) this.store.setTrustedKey(agentId, key);
    this.store.setVerification(record.cardId, result);
    await agents.assess(agentId);
  }
}

/** Only what is public goes into the workspace. */
export async function keyToKeep(typed: string): Promise<string | undefined> {
  if (typed === '') return undefined;
  const url = /^[^\s{]+$/.test(typed) && /[./:]/.test(typed) ? parseAddress(typed) : undefined;
  if (!url) return (await import('#shared/card/signature-keys')).publicKeysText(typed);
  if (shownAddress(url.href) === url.href) return url.href;
  fail(
    'invalid-input',
    'That URL holds a password or a token, which a workspace never keeps.',
    'Paste the key set itself.',
  );
}
