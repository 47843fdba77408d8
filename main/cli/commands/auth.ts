import { Command } from 'commander';
import { Auth, type Binding } from '#main/auth/auth';
import { fetchExtendedCard } from '#main/auth/extended-card';
import { schemeNamed } from '#main/auth/schemes';
import type { Services } from '#main/services';
import type { OAuthClient, SavedCredential, SignInFlow } from '#shared/api/auth';
import {
  clearTextWarning,
  defaultScopes,
  schemeLabel,
  signInAddresses,
  signInFlows,
  slotLabel,
  slotOf,
} from '#shared/credentials';
import { fail } from '#shared/problem';
import { openInBrowser } from '../browser';
import { type CallOptions, withCallOptions } from '../call-options';
import { withCallee } from '../callee';
import { certificateFiles } from '../network-options';
import { collect, oneOf, wholeNumber } from '../options';
import { print, printJson, tell } from '../output';
import { refuseMissingWorkspace } from '../saved';
import { readAuth, readHeaders, readSecret } from '../secrets';
import { withTargets } from '../services';
import { reportMiss, resolveAgent, type TargetOptions, targetHelp, withTargetOptions } from '../target';

interface LoginOptions extends TargetOptions, Partial<OAuthClient> {
  clientId: string;
  clientSecret?: string;
  open: boolean;
}

const flowNames = { code: 'authorizationCode', client: 'clientCredentials', device: 'deviceCode' } as const;
const flow = (text: string): SignInFlow => flowNames[oneOf(['code', 'client', 'device'])(text)];

function savedLine({ slot, missing, origins, token }: SavedCredential): string {
  const expiry = token?.expiresAt && `expires ${new Date(token.expiresAt).toISOString()}`;
  const facts = missing
    ? ["not in this machine's keychain"]
    : [`for ${origins.join(', ')}`, expiry, token?.scopes?.join(' ')];
  return `${slotLabel(slot)}: ${facts.filter(Boolean).join('; ')}`;
}

async function show(services: Services, agentId: string, { json }: TargetOptions): Promise<void> {
  const status = await services.use(Auth).status(agentId);
  const { securitySchemes, security } = services.agents.load(agentId).card;
  if (json) return printJson({ schemes: securitySchemes, requirements: security, ...status });
  const lines = [
    ...securitySchemes.map((scheme) => `scheme    ${scheme.name}: ${schemeLabel(scheme)}`),
    ...security.map(
      (each) => `accepts   ${each.map(({ scheme }) => scheme).join(' and ') || 'no credentials'}`,
    ),
    ...status.saved.map((saved) => `saved     ${savedLine(saved)}`),
    ...status.withheldFrom.map((origin) => `withheld  from ${origin}`),
  ];
  print(`${lines.join('\n') || 'The card declares no security, and nothing is saved.'}\n`);
}

/** Changes what is saved for an agent, and then shows it. */
async function change(
  target: string,
  options: TargetOptions,
  work?: (auth: Auth, binding: Binding, services: Services) => Promise<void>,
): Promise<void> {
  if (work && !options.workspace)
    fail('invalid-input', 'Credentials are saved for an agent in a workspace.', 'Add --workspace FILE.');
  await withTargets([target], options, async (services) => {
    const resolution = await resolveAgent(services, target, options);
    const { agentId } = resolution;
    if (!agentId) return reportMiss(resolution, options);
    const auth = services.use(Auth);
    const { origin = '' } = await auth.status(agentId);
    await work?.(auth, { agentId, origin }, services);
    await show(services, agentId, options);
  });
}

/** A secret that is only in memory would be gone as the command ends. */
async function beforeSaving({ context }: Services, addresses: string[]): Promise<void> {
  const keychain = await context.vault.status();
  if (!keychain.available) {
    fail(
      'keychain',
      `There is no keychain to save it in: ${keychain.reason}`,
      'Give --auth SCHEME=env:VARIABLE to each command instead.',
    );
  }
  for (const warning of new Set(addresses.map(clearTextWarning))) if (warning) tell(`warning: ${warning}`);
}

function set(target: string, options: TargetOptions & Pick<CallOptions, 'auth' | 'header'>): Promise<void> {
  const values = Object.entries(readAuth(options.auth));
  const headers = readHeaders(options.header);
  const certificate = certificateFiles(options);
  if (values.length === 0 && !headers && !certificate)
    fail('invalid-input', 'There is nothing to save.', 'Give --auth, --header or --cert.');
  return change(target, options, async (auth, binding, services) => {
    await beforeSaving(services, [binding.origin]);
    for (const [scheme, value] of values) await auth.save(binding, scheme, value);
    if (headers) await auth.saveHeaders(binding, headers);
    if (certificate) await auth.saveCertificate(binding, certificate.files, certificate.passphrase);
  });
}

function login(target: string, name: string, options: LoginOptions): Promise<void> {
  return change(target, options, async (auth, binding, services) => {
    const { card } = services.agents.load(binding.agentId);
    const scheme = schemeNamed(card, name);
    const flow =
      options.flow ??
      signInFlows(scheme)[0] ??
      fail('invalid-input', `"${name}" has no flow to sign in with.`, 'Use auth set.');
    await beforeSaving(services, [binding.origin, ...signInAddresses(scheme, flow)]);
    const { clientId, clientAuth, audience, port, scopes = defaultScopes(card, scheme, flow) } = options;
    await auth.signIn({
      ...binding,
      scheme: name,
      client: { flow, clientId, clientAuth, scopes, audience, port },
      clientSecret: options.clientSecret && readSecret(options.clientSecret),
      present({ url, userCode }) {
        tell(`Sign in at ${url}${userCode ? ` with the code ${userCode}` : ''}`);
        if (options.open) openInBrowser(url).catch(() => {});
      },
    });
  });
}

function clear(target: string, name: string | undefined, options: TargetOptions): Promise<void> {
  return change(target, options, async (auth, { agentId }, { agents }) => {
    const { card, record } = agents.load(agentId);
    const slots = name ? [slotOf(schemeNamed(card, name))] : record.secretSlots.map(({ slot }) => slot);
    for (const slot of slots) await auth.clear(agentId, slot);
  });
}

function extendedCard(target: string, options: CallOptions): Promise<void> {
  return withCallee(target, options, async (services, { agentId, overrides }) => {
    const { text, changes } = await fetchExtendedCard(services, agentId, { overrides });
    if (options.json) return printJson({ card: JSON.parse(text), changes });
    for (const { impact, message } of changes) tell(`${impact.padEnd(11)}${message}`);
    print(`${text}\n`);
  });
}

export const command = new Command('auth').description("Manage a saved agent's credentials in the keychain.");

const subcommand = (name: string, description: string, withOptions = withTargetOptions) =>
  withOptions(command.command(name)).description(description).argument('<target>', targetHelp);

/** It has nothing to do in a new workspace. */
const onSaved = (name: string, description: string) =>
  subcommand(name, description).hook('preAction', (each) => refuseMissingWorkspace(each.opts()));

onSaved('show', 'Show the schemes, and what is saved for them.').action((target, options) =>
  change(target, options),
);
subcommand('set', 'Save tokens, keys, call headers or a client certificate.')
  .option('--auth <scheme=secret>', 'SCHEME=env:VARIABLE or SCHEME=file:PATH; repeatable', collect)
  .option('--header <header>', "'Name: env:VARIABLE', sent with calls; repeatable", collect)
  .action(set);
subcommand('login', 'Sign in with OAuth 2 or OpenID Connect.')
  .argument('<scheme>', "the scheme's name in the card")
  .requiredOption('--client-id <id>', 'the OAuth client')
  .option('--client-secret <secret>', 'env:VARIABLE or file:PATH')
  .option('--client-auth <way>', 'basic or post (default: basic)', oneOf(['basic', 'post']))
  .option('--flow <flow>', "code, client or device (default: the card's)", flow)
  .option('--scopes <scopes>', "separated by spaces (default: the card's)")
  .option('--audience <api>', 'for providers that want the API named')
  .option('--port <port>', 'of the redirect to http://127.0.0.1:PORT/callback', wholeNumber(1, 65_535))
  .option('--no-open', 'print the address, and open no browser')
  .action(login);
onSaved('allow', 'Let the saved credentials go to other origins too.')
  .argument('<origin...>')
  .action((target, origins, options) =>
    change(target, options, (auth, { agentId }) => auth.allowOrigins(agentId, origins, true)),
  );
onSaved('clear', "Remove one scheme's credential, or all of them.").argument('[scheme]').action(clear);
subcommand(
  'card',
  'Fetch the extended card, and say how it differs from the public one.',
  withCallOptions,
).action(extendedCard);
