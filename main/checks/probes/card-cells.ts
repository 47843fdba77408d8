import type { LoadedAgent } from '#main/agents/agents';
import type { Services } from '#main/services';
import { judgeCardFetch } from '#shared/a2a/rules/jury';
import type { Card } from '#shared/card/model';
import { cardRules } from '#shared/card/rules/catalogue';
import { agentColumn, type Cell } from '#shared/conformance';
import { decided, skipped } from './ledger';
import { cardFetchRules, unmetReason } from './tally';

const signed = ({ signatureCount }: Card) => signatureCount > 0 || 'The card is not signed.';
const secured = ({ securitySchemes }: Card) =>
  securitySchemes.length > 0 || 'The card declares no security scheme.';

/** For the rules that judge a part which a card need not have: true, or why there is nothing to judge. */
const preconditions: Record<string, (card: Card) => true | string> = {
  'security-scheme': secured,
  'security-reference': secured,
  'security-oauth': ({ securitySchemes }) =>
    securitySchemes.some(({ kind }) => kind === 'oauth2') || 'The card declares no OAuth scheme.',
  'extended-card-scheme': ({ capabilities }) =>
    capabilities.extendedAgentCard || 'The card declares no extended card.',
  'extension-entry': ({ extensions }) => extensions.length > 0 || 'The card declares no extension.',
  'signature-header': signed,
  'signature-valid': signed,
};

/** The card rules, and the reply rules that judge how the card is served. */
export function cardCells({ agents, context }: Services, agent: LoadedAgent): Cell[] {
  const { card, fetch, record, document } = agent;
  const all = agents.findings(agent).map((finding) => ({ ...finding, waived: undefined }));
  const verification = agents.reviews.verification(record.cardId);
  const exchange = fetch?.exchangeId ? context.workspace.traffic.find(fetch.exchangeId) : undefined;
  const cell = (rule: Parameters<typeof decided>[0], whyNot: string | undefined): Cell => {
    const findings = all.filter((finding) => finding.rule === rule.id);
    const judged = { ...decided(rule, agentColumn, findings), exchangeIds: exchange ? [exchange.id] : [] };
    return whyNot && judged.outcome === 'pass'
      ? { ...skipped(rule.id, agentColumn, whyNot), findings }
      : judged;
  };

  const whyNot = ({ id, versions }: (typeof cardRules)[number]) => {
    if (!versions.includes(card.protocolVersion)) return `Not a rule of ${card.protocolVersion}.`;
    const met = preconditions[id]?.(card) ?? true;
    if (met !== true) return met;
    if (id !== 'signature-valid' || (verification && verification.outcome !== 'skipped')) return undefined;
    return verification?.message ?? 'There is no key to verify it with.';
  };
  const json = document?.parsed.ok ? document.parsed.json : undefined;
  const jury = fetch && exchange && judgeCardFetch({ url: fetch.url, head: exchange.response }, json);
  const whyNotServed = (rule: (typeof cardFetchRules)[number]) => {
    if (!jury) return 'There is no record of the card being fetched from the agent.';
    if (!jury.rules.includes(rule)) return `Not a rule of ${card.protocolVersion}.`;
    return jury.outcomes().some((each) => each.rule === rule.id) ? undefined : unmetReason(rule);
  };
  return [
    ...cardRules.map((rule) => cell(rule, whyNot(rule))),
    ...cardFetchRules.map((rule) => cell(rule, whyNotServed(rule))),
  ];
}
