import type { Command } from 'commander';
import { checkEndpoint } from '#main/agents/agents';
import type { Overrides } from '#main/agents/targets';
import type { Services } from '#main/services';
import { chooseEndpoint, offeredEndpoints, switchEndpoint } from '#shared/a2a/choose-endpoint';
import { type Binding, bindings, type Endpoint, type Version, versions } from '#shared/a2a/protocol';
import { clearTextWarning, defaultScopes, signInAddresses, signInFlows } from '#shared/credentials';
import { fail } from '#shared/problem';
import { collect, oneOf, seconds } from './options';
import { tell } from './output';
import { readAuth, readHeaders } from './secrets';
import {
  type Resolution,
  resolveAgent,
  savedAgent,
  settingsOf,
  type TargetOptions,
  withTargetOptions,
} from './target';

/** The options of every command that calls an agent. */
export interface CallOptions extends TargetOptions {
  binding?: Binding;
  protocol?: Version;
  endpoint?: string;
  tenant?: string;
  card: boolean;
  header?: string[];
  auth?: string[];
  clientId?: string;
  timeout?: number;
}

const binding = oneOf(bindings, { 'json-rpc': 'jsonrpc', rest: 'http+json', http: 'http+json' });
const version = oneOf(versions, { '1': '1.0', '1.0.0': '1.0', '1.0.1': '1.0', '0.3.0': '0.3' });

export function withCallOptions(command: Command): Command {
  return withTargetOptions(command)
    .option('--binding <binding>', `${bindings.join(', ')} (default: the card's preference)`, binding)
    .option('--protocol <version>', versions.join(', '), version)
    .option('--endpoint <url>', 'call this address, whatever the card says')
    .option('--tenant <tenant>', "use this tenant in place of the card's")
    .option('--no-card', 'the target is the endpoint itself')
    .option(
      '--auth <scheme=secret>',
      'SCHEME=env:VARIABLE or SCHEME=file:PATH, for a scheme of the card; repeatable',
      collect,
    )
    .option('--client-id <id>', 'with this OAuth client, --auth gives its secret and not a token')
    .option(
      '--header <header>',
      "'Name: value' or 'Name: env:VARIABLE', sent with calls; repeatable",
      collect,
    )
    .option('--timeout <seconds>', 'how long the agent may be silent (default: 300)', seconds);
}

export async function resolveCallee(
  services: Services,
  target: string,
  options: CallOptions,
): Promise<Resolution> {
  const hasCard = options.card && options.protocol !== 'gateway';
  if (hasCard || savedAgent(services, target)) return resolveAgent(services, target, options);
  const endpoint = { url: target, binding: options.binding ?? 'jsonrpc', version: options.protocol ?? '1.0' };
  const { agentId } = await services.intake.save(services.intake.endpointArrival(endpoint));
  return { agentId, attempts: [] };
}

async function endpointOverride(
  services: Services,
  agentId: string,
  options: CallOptions,
): Promise<Endpoint | undefined> {
  const { binding, protocol: version, endpoint: url, tenant } = options;
  if (!binding && !version && !url && !tenant) return undefined;
  await services.demo.ensureRunning(agentId);
  const { record, card, fetch } = services.agents.load(agentId);
  const chosen = chooseEndpoint(card, record.settings.choice, fetch?.url);
  // What we would not call unasked takes the option that confirms it.
  const confirms = chosen.endpointProblem?.code === 'unsupported' ? version || binding : false;
  const guess = url || confirms ? chosen.endpointProblem?.remedies?.[0]?.endpoint : undefined;
  const current =
    chosen.endpoint ?? guess ?? (url ? ({ url, binding: 'jsonrpc', version: '1.0' } as const) : undefined);
  if (!current) return undefined;
  const switched = switchEndpoint(offeredEndpoints(card, fetch?.url), current, { binding, version });
  return checkEndpoint({ ...switched, url: url ?? switched.url, tenant: tenant ?? switched.tenant });
}

/** The values of `--auth`, with an OAuth client's secret exchanged for a token. */
async function authOf(
  services: Services,
  agentId: string,
  { auth, clientId }: CallOptions,
): Promise<Record<string, string>> {
  const values = readAuth(auth);
  if (!clientId) return values;
  const { Auth } = await import('#main/auth/auth');
  const { card } = services.agents.load(agentId);
  const flow = 'clientCredentials';
  const scheme =
    card.securitySchemes.find(
      (each) => Object.hasOwn(values, each.name) && signInFlows(each).includes(flow),
    ) ?? fail('invalid-input', '--client-id goes with --auth for a scheme that offers client credentials.');
  for (const warning of signInAddresses(scheme, flow).map(clearTextWarning))
    if (warning) tell(`warning: ${warning}`);
  const token = await services.use(Auth).obtain({
    agentId,
    origin: '',
    scheme: scheme.name,
    client: { flow, clientId, scopes: defaultScopes(card, scheme, flow) },
    clientSecret: values[scheme.name],
  });
  return { ...values, [scheme.name]: token.values.value ?? '' };
}

export async function overridesOf(
  services: Services,
  agentId: string,
  options: CallOptions,
): Promise<Overrides> {
  return {
    endpoint: await endpointOverride(services, agentId, options),
    auth: await authOf(services, agentId, options),
    headers: readHeaders(options.header),
    warn: (message) => tell(`warning: ${message}`),
    settings: { ...settingsOf(options), ...(options.timeout && { silenceTimeoutSeconds: options.timeout }) },
  };
}
