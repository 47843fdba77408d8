import type { Lookup } from '#main/agents/lookup';
import type { Result } from '#main/checks/report/model';
import { cardResult } from '#main/checks/results';
import type { KeyAccess } from '#main/checks/signatures';
import { type CardDocument, toDocument } from '#main/discovery/card-document';
import type { Services } from '#main/services';
import type { CardFetch } from '#main/workspace/agent-store';
import { validateParsed } from '#shared/card/validate';
import { asArray } from '#shared/json';
import { Failure, fail, toProblem } from '#shared/problem';
import { applyWaivers } from '#shared/review';
import { readHeaders } from './secrets';
import { lookUp, saveArrival, savedAgent, settingsOf, type TargetOptions } from './target';
import { readLocal, type Target } from './target-set';

export interface ValidationOptions extends TargetOptions {
  refresh?: boolean;
}

function needsSignatureCheck({ parsed }: CardDocument, { keys }: KeyAccess): boolean {
  return parsed.ok && (keys.length > 0 || asArray(parsed.json.signatures).length > 0);
}

async function judge(
  target: string,
  document: CardDocument,
  access: KeyAccess,
  fetch?: CardFetch,
): Promise<Result> {
  const sourceUrl = fetch?.url;
  const findings = validateParsed(document.parsed, document.text, { sourceUrl });
  const result = cardResult(target, sourceUrl ?? target, document, findings);
  if (fetch) findings.push(...fetch.findings);
  if (!needsSignatureCheck(document, access)) return result;
  const { checkSignature } = await import('#main/checks/signatures');
  const signature = await checkSignature(document, { ...access, sourceUrl });
  return { ...result, signature, findings: [...signature.findings, ...findings] };
}

/** Needs no services, so that a folder of cards costs little more than reading it. */
export async function validateLocal({ target, problem }: Target, access: KeyAccess): Promise<Result> {
  if (problem) return { target, findings: [], error: problem };
  try {
    return await judge(target, toDocument(await readLocal(target)), access);
  } catch (error) {
    return { target, findings: [], error: toProblem(error) };
  }
}

/** Finds the card of one of many targets, and saves nothing. */
export function findListed(
  services: Services,
  { target, remote, problem }: Target,
  options: TargetOptions,
): Promise<Lookup> {
  if (problem) throw new Failure(problem);
  if (!remote) return lookUp(services, target, options);
  return services.intake.fromUrl(target, {
    cardHeaders: readHeaders(options.cardHeader),
    settings: settingsOf(options),
  });
}

export async function allSaved(services: Services, { workspace }: TargetOptions) {
  const { FleetStore } = await import('#main/workspace/fleet-store');
  const members = new FleetStore(services.context.workspace.db).reviewable();
  if (members.length === 0) fail('no-card', `${workspace} holds no agent with a card.`);
  return members.map(({ id, name, address }) => ({ target: name, agentId: id, address }));
}

/** Validates targets that need the network or a workspace. */
export async function remoteValidator(services: Services, access: KeyAccess, options: ValidationOptions) {
  const [{ Reviews }, { shownAddress }] = await Promise.all([
    import('#main/checks/reviews'),
    import('#main/checks/shown-address'),
  ]);
  const reviews = services.use(Reviews);

  /** The keys of this command hold for it alone, so what they show is not saved. */
  async function saved(agentId: string, target: string): Promise<Result> {
    const { document, fetch } = services.agents.load(agentId);
    if (!document || (access.keys.length === 0 && !access.anywhere)) return reviews.result(agentId, target);
    const { signature, findings } = await judge(target, document, access, fetch);
    const waived = applyWaivers(findings, services.agents.reviews.waivers(agentId));
    return { ...(await reviews.result(agentId, target)), signature, findings: waived };
  }

  async function validate(listed: Target & { agentId?: string }, shown: string): Promise<Result> {
    const knownId =
      listed.agentId ?? (options.workspace && !listed.remote && savedAgent(services, listed.target));
    if (knownId) {
      if (options.refresh) await reviews.validate(knownId);
      return saved(knownId, shown);
    }
    const { arrival, problem } = await findListed(services, listed, options);
    // A card that is not valid JSON is a finding, with its line and column.
    if (problem && problem.code !== 'card-unreadable') throw new Failure(problem);
    if (!arrival?.document) fail('no-card', 'No card was found.');
    if (problem || !options.workspace) return judge(shown, arrival.document, access, arrival.fetch);

    const agentId = await saveArrival(services, arrival);
    await reviews.verify(agentId);
    const result = await saved(agentId, shown);
    return listed.local ? { ...result, source: shown } : result;
  }

  return async (listed: Target & { agentId?: string }): Promise<Result> => {
    const shown = listed.local || listed.agentId ? listed.target : shownAddress(listed.target);
    try {
      return await validate(listed, shown);
    } catch (error) {
      return { target: shown, findings: [], error: toProblem(error) };
    }
  };
}
