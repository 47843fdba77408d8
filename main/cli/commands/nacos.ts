import { Command, Option } from 'commander';
import { Connections } from '#main/discovery/nacos/connections';
import { NacosAgents } from '#main/discovery/nacos/nacos-agents';
import { Scans } from '#main/discovery/nacos/scans';
import { everyGroup, readSettings } from '#main/discovery/nacos/settings';
import { sortedByName } from '#main/workspace/sort-name';
import { protocolLabel } from '#shared/a2a/protocol';
import type { Entry } from '#shared/api/registries';
import { plural } from '#shared/format';
import { fail, type Problem } from '#shared/problem';
import { type ConnectionOptions, connectionFor, draftOf } from '../nacos-connection';
import { collect } from '../options';
import { errorJson, findingLines, print, printJson, reportFailure, tell } from '../output';
import { withServices } from '../services';

interface ScanOptions extends ConnectionOptions {
  service?: string[];
  config?: string[];
  probeAll?: boolean;
  cardsOnly?: boolean;
  cardUrls?: boolean;
  workspace?: string;
  add?: boolean;
}

function tellWarnings(problems: Problem[]): void {
  for (const { message, hint } of problems) tell(`warning: ${message}${hint ? ` ${hint}` : ''}`);
}

async function test(address: string, options: ConnectionOptions): Promise<void> {
  const draft = draftOf(address, options);
  const { problem, warnings, ...result } = await withServices({}, (services) =>
    services.use(Connections).test(draft),
  );
  const arrived = { ok: !problem, ...result, warnings: warnings.map(errorJson) };
  if (!options.json) tellWarnings(warnings);
  if (problem) return reportFailure(problem, { json: options.json, arrived });
  if (options.json) return printJson(arrived);
  print(`Connected to Nacos ${result.version}.\n`);
  if (result.namespaces) print(`Namespaces: ${result.namespaces.map(({ id }) => id).join(', ')}\n`);
}

function entryJson(entry: Entry): object {
  const { name, source, endpoint, health, cardFrom, cardUrl, tags, versions, findings, problem } = entry;
  return {
    name,
    url: endpoint?.url ?? entry.instances[0]?.url ?? null,
    healthy: health !== 'down',
    error: problem && errorJson(problem),
    health,
    listing: source.listing,
    group: source.group,
    registeredAs: source.name,
    cardFrom,
    cardUrl,
    binding: endpoint?.binding,
    protocolVersion: endpoint?.version,
    tags,
    versions,
    instances: entry.instances.map(({ id, url, healthy, enabled, weight, metadata }) => ({
      id,
      url,
      healthy,
      enabled,
      weight,
      metadata,
    })),
    findings,
  };
}

const cardLabels = { live: 'live card', registry: "Nacos's card", metadata: 'metadata only' };

function entryLines({ name, health, endpoint, cardFrom, problem, findings }: Entry): string {
  const where = endpoint ? `  ${endpoint.url}  (${protocolLabel(endpoint)}, ${cardLabels[cardFrom]})` : '';
  const notes = [...(problem ? [problem.message] : []), ...findings.map(findingLines)];
  return [`${health.padEnd(9)}${name.replace(/\s+/g, ' ')}${where}`, ...notes]
    .join('\n')
    .replaceAll('\n', `\n${' '.repeat(9)}`);
}

async function scan(address: string, options: ScanOptions): Promise<void> {
  const { json, cardUrls, probeAll, cardsOnly } = options;
  if (options.add && !options.workspace)
    fail('invalid-input', '--add needs a --workspace to add the agents to.');
  const draft = draftOf(address, options);
  const { namespace } = readSettings(draft);

  await withServices(options, async (services) => {
    const registryId = await connectionFor(services, draft);
    const found: Entry[] = [];
    const onProgress = (_done: number, _total: number, entry?: Entry) => {
      if (!entry) return;
      found.push(entry);
      if (cardUrls && entry.cardUrl) print(`${entry.cardUrl}\n`);
      else if (cardUrls) tell(`warning: ${entry.name} has no live card. ${entry.problem?.message ?? ''}`);
      else if (!json) print(`${entryLines(entry)}\n`);
    };
    const request = {
      registryId,
      namespace,
      group: options.group?.trim() || everyGroup,
      names: options.service,
      configs: options.config,
      probeAll,
      cardsOnly,
    };
    const { keys, group, problems } = await services.use(Scans).scan(request, { onProgress });
    const added = options.add ? await services.use(NacosAgents).add(keys) : undefined;
    const warnings = [...problems, ...(added?.problems ?? [])];

    const entries = sortedByName(found);
    if (json)
      return printJson({
        agents: entries.map(entryJson),
        namespace,
        group,
        warnings: warnings.map(errorJson),
      });
    tellWarnings(warnings);
    const place = group === everyGroup ? namespace : `${namespace} / ${group}`;
    tell(
      `${plural(entries.length, 'agent')} in ${place}${added ? `, ${added.agentIds.length} added or updated` : ''}.`,
    );
  });
}

function subcommand(name: string): Command {
  return new Command(name)
    .argument('<address>', 'host:port or a URL; several, separated by commas, fail over')
    .option('--namespace <id>', "the namespace's id (default: public)")
    .option('--group <group>', 'only this group (default: services of every group, configs of DEFAULT_GROUP)')
    .option('--username <name>', 'log in, with the password in NACOS_PASSWORD')
    .option('--context-path <path>', "default: the address's path, or /nacos")
    .option('--console <address>', "Nacos 3's console, through which any user may list namespaces")
    .option('--insecure', 'skip TLS verification for Nacos')
    .option('--json', 'print the result as JSON');
}

export const command = new Command('nacos')
  .description('Test a Nacos registry, or scan it for agents.')
  .addCommand(subcommand('test').description('Check the address, the login and the namespace.').action(test))
  .addCommand(
    subcommand('scan')
      .description('List the agents of a namespace, and where Nacos disagrees with them.')
      .option('--service <name>', 'only this agent or service; repeatable', collect)
      .option('--config <dataId>', 'a card in the config centre, also as GROUP@@dataId; repeatable', collect)
      .option('--probe-all', 'also look for a card on services whose metadata names none')
      .option('--cards-only', 'fetch the cards, and leave endpoints and health paths alone')
      .addOption(
        new Option('--card-urls', "print only each live card's URL, for validate --targets").conflicts(
          'json',
        ),
      )
      .option('--workspace <file>', 'keep the connection, the results and the traffic in this workspace')
      .option('--add', 'add every agent that was found to the workspace')
      .action(scan),
  );
