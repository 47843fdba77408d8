import { resolve } from 'node:path';
import { Command } from 'commander';
import type { LoadedAgent } from '#main/agents/agents';
import { protocolLabel } from '#shared/a2a/protocol';
import type { Card } from '#shared/card/model';
import { excerpt } from '#shared/format';
import { fail } from '#shared/problem';
import { findingLines, print, printJson } from '../output';
import { withTargets } from '../services';
import {
  attemptsJson,
  reportMiss,
  resolveAgent,
  type TargetOptions,
  targetHelp,
  tellAttempts,
  withTargetOptions,
} from '../target';

function sourceOf({ record: { source }, fetch }: LoadedAgent, target: string): string {
  if (source.kind === 'file') return resolve(target) === source.name ? target : source.name;
  return fetch?.url ?? '-';
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line.replaceAll('\n', '\n  ')}`)] : [];
}

function describe(card: Card, source: string): string[] {
  const { capabilities, provider } = card;
  const offered = Object.entries({ ...capabilities.other, ...capabilities }).filter(
    ([, value]) => value === true,
  );
  const facts = Object.entries({
    Source: source,
    Protocol: card.protocolVersion,
    Provider: [provider?.organization, provider?.url].filter(Boolean).join(', '),
    Documentation: card.documentationUrl,
    Capabilities: offered.map(([name]) => name).join(', '),
    Input: card.inputModes.join(', '),
    Output: card.outputModes.join(', '),
  }).filter(([, value]) => value);
  return [
    excerpt([card.name || '(no name)', card.version].join(' '), 200),
    ...(card.description ? [excerpt(card.description, 600)] : []),
    '',
    ...facts.map(([name, value]) => name.padEnd(15) + value),
    ...section(
      'Interfaces',
      card.interfaces.map(
        (each) =>
          `${protocolLabel(each).padEnd(15)} ${each.url}${each.tenant ? `  tenant ${each.tenant}` : ''}`,
      ),
    ),
    ...section(
      'Extensions',
      card.extensions.map(({ uri, required }) => uri + (required ? ' (required)' : '')),
    ),
    ...section(
      'Security',
      card.securitySchemes.map(({ name, kind }) => `${name}: ${kind}`),
    ),
    ...section(
      'Skills',
      card.skills.map(({ id, name, description }) => excerpt(`${name || id}: ${description}`, 160)),
    ),
  ];
}

async function card(target: string, options: TargetOptions): Promise<void> {
  await withTargets([target], options, async (services) => {
    const resolution = await resolveAgent(services, target, options);
    if (!resolution.agentId) return reportMiss(resolution, options);

    const agent = services.agents.load(resolution.agentId);
    const { card, document } = agent;
    if (!document?.parsed.ok)
      fail('no-card', `"${target}" was saved with no card.`, agent.record.refreshProblem?.message);
    const findings = services.agents.findings(agent);
    const source = sourceOf(agent, target);
    if (!options.json) {
      tellAttempts(resolution.attempts);
      return print(
        `${[...describe(card, source), ...section('Findings', findings.map(findingLines))].join('\n')}\n`,
      );
    }
    printJson({
      source,
      protocolVersion: card.protocolVersion,
      interfaces: card.interfaces.map(({ url, binding, version, tenant }) => ({
        url,
        binding,
        protocolVersion: version,
        tenant,
      })),
      card: document.parsed.json,
      findings,
      attempts: attemptsJson(resolution.attempts),
    });
  });
}

export const command = withTargetOptions(new Command('card'))
  .description("Find an agent's card and show it.")
  .argument('<target>', targetHelp)
  .action(card);
