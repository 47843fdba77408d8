import type { Services } from '#main/services';
import type { AuthStatus, NeededCredential, OAuthClient, SignInPrompt } from '#shared/api/auth';
import { isCardSlot, slotOf, slots } from '#shared/credentials';
import { checkHeaders } from '#shared/headers';
import { fail } from '#shared/problem';
import { parseAddress } from '#shared/url';
import { mayGoTo } from './agent-secrets';
import { describeSaved } from './saved';
import { bearer, schemeNamed, typedSecret } from './schemes';
import type { Secret } from './vault';

/** An agent, and the origin that the user is giving a credential for. */
export interface Binding {
  agentId: string;
  origin: string;
}

interface SignInRequest extends Binding {
  scheme: string;
  client: OAuthClient;
  clientSecret?: string;
  signal?: AbortSignal;
  present?(prompt: SignInPrompt): void;
}

function originOf(address: string): string {
  return parseAddress(address)?.origin ?? fail('invalid-input', `"${address}" is not a web address.`);
}

/** What the user does with an agent's credentials, in the window and on the command line. */
export class Auth {
  private readonly prompts = new Map<string, SignInPrompt>();

  constructor(private readonly services: Services) {}

  private get context() {
    return this.services.context;
  }

  async status(agentId: string): Promise<AuthStatus> {
    const { secrets, credentials } = this.context;
    const agent = this.services.agents.load(agentId);
    const { record } = agent;
    const origin = parseAddress(this.services.agents.get(agentId).endpoint?.url ?? '')?.origin;
    const stored = await secrets.of(record);
    const forCalls = stored.filter(({ slot }) => !isCardSlot(slot));
    const destinations = new Set([...(origin ? [origin] : []), ...(credentials.withheld.get(agentId) ?? [])]);
    return {
      origin,
      requirement: (await credentials.requirementOf(agent, origin ?? '')).requirement,
      forCard: credentials.choices.get(agentId).forCard,
      saved: record.secretSlots.map((listed) =>
        describeSaved(
          listed,
          stored.find(({ slot }) => slot === listed.slot),
        ),
      ),
      withheldFrom: [...destinations].filter((each) => forCalls.some((secret) => !mayGoTo(secret, each))),
      withheldUnverified:
        record.settings.skipTlsVerification === true && stored.some(({ unverified }) => !unverified),
      prompt: this.prompts.get(agentId),
    };
  }

  async needed(): Promise<NeededCredential[]> {
    const needed: NeededCredential[] = [];
    const { credentials, workspace } = this.context;
    const owners = credentials.choices.agentsWithSecrets();
    for (const record of workspace.db.damage.sound(owners, (id) => workspace.agents.get(id))) {
      const { id: agentId } = record;
      const stored = await this.context.secrets.of(record);
      const lacking = record.secretSlots.filter(({ slot }) => !stored.some((secret) => secret.slot === slot));
      needed.push(...lacking.map(({ slot, origin }) => ({ agentId, agentName: record.name, slot, origin })));
    }
    return needed;
  }

  save({ agentId, origin }: Binding, scheme: string, value: string, username?: string): Promise<void> {
    const { card } = this.services.agents.load(agentId);
    return this.keep(agentId, typedSecret(schemeNamed(card, scheme), origin, value, username));
  }

  saveHeaders({ agentId, origin }: Binding, headers: Record<string, string>): Promise<void> {
    return this.keep(agentId, { slot: slots.callHeaders, origin, values: checkHeaders(headers) });
  }

  async saveCertificate({ agentId, origin }: Binding, files: Buffer[], passphrase?: string): Promise<void> {
    const { readClientCertificate } = await import('#main/net/certificates');
    const { identity, summary } = readClientCertificate(files, passphrase);
    await this.keep(agentId, { slot: slots.certificate, origin, values: identity, certificate: summary });
  }

  async signIn(request: SignInRequest): Promise<void> {
    await this.keep(request.agentId, await this.obtain(request));
  }

  /** Runs an OAuth flow, and saves nothing. */
  async obtain({ agentId, origin, signal, present, ...request }: SignInRequest): Promise<Secret> {
    const [{ findServer }, { signIn }] = await Promise.all([
      import('./oauth/server'),
      import('./oauth/grants'),
    ]);
    const { net, now, secrets, changed } = this.context;
    const { record, card } = this.services.agents.load(agentId);
    const scheme = schemeNamed(card, request.scheme);
    const slot = slotOf(scheme);
    const client = { ...request.client, clientId: request.client.clientId.trim() };
    if (!client.clientId) fail('invalid-input', 'A sign-in needs a client ID.');

    const earlier = (await secrets.of(record)).find((secret) => secret.slot === slot);
    const reused =
      request.clientSecret === undefined && earlier?.grant?.client.clientId === client.clientId
        ? earlier
        : undefined;
    const skips = record.settings.skipTlsVerification && (!reused || reused.unverified);
    const caller = { net, agentId, signal, unverifiedOrigin: skips ? origin : undefined };
    const server = await findServer(caller, scheme, client.flow);
    const clientSecret =
      request.clientSecret?.trim() ?? (reused && savedClientSecret(reused, server.tokenUrl));
    const show = (where: Omit<SignInPrompt, 'scheme'>) => {
      const prompt = { ...where, scheme: scheme.name };
      this.prompts.set(agentId, prompt);
      changed('auth');
      present?.(prompt);
    };
    try {
      const token = await signIn(caller, { server, client, clientSecret, present: show }, now);
      return { slot, origin, placement: bearer, ...token };
    } finally {
      if (this.prompts.delete(agentId)) changed('auth');
    }
  }

  async clear(agentId: string, slot: string): Promise<void> {
    await this.context.secrets.put(agentId, { slot, origin: '', values: {} });
    this.context.changed('auth', 'agents');
  }

  choose(agentId: string, requirement: string[]): void {
    const { card } = this.services.agents.load(agentId);
    for (const name of requirement) schemeNamed(card, name);
    this.context.credentials.choices.set(agentId, { requirement });
    this.context.changed('auth');
  }

  useForCard(agentId: string, forCard: boolean): void {
    this.context.credentials.choices.set(this.services.agents.record(agentId).id, { forCard });
    this.context.changed('auth');
  }

  allowOrigins(agentId: string, addresses: string[], allowed: boolean): Promise<void> {
    const origins = addresses.map(originOf);
    this.context.credentials.withheld.delete(agentId);
    return this.amend(agentId, (secret) => {
      if (isCardSlot(secret.slot)) return secret;
      const others = (secret.alsoAt ?? []).filter((origin) => !origins.includes(origin));
      const added = allowed ? origins.filter((origin) => origin !== secret.origin) : [];
      return { ...secret, alsoAt: [...new Set([...others, ...added])] };
    });
  }

  allowUnverified(agentId: string, allowed: boolean): Promise<void> {
    return this.amend(agentId, (secret) => ({ ...secret, unverified: allowed }));
  }

  private async amend(agentId: string, change: (secret: Secret) => Secret): Promise<void> {
    if (this.services.agents.record(agentId).secretSlots.length === 0) return;
    await this.context.vault.update(agentId, (secrets) => secrets.map(change));
    this.context.changed('auth');
  }

  /** A new value for the same place may go wherever the old one could. */
  private async keep(agentId: string, secret: Secret): Promise<void> {
    const { secrets, changed } = this.context;
    const origin = originOf(secret.origin);
    const stored = await secrets.of(this.services.agents.record(agentId));
    const earlier = stored.find((each) => each.slot === secret.slot && mayGoTo(each, origin));
    await secrets.put(agentId, { ...secret, origin: earlier?.origin ?? origin, alsoAt: earlier?.alsoAt });
    changed('auth', 'agents');
  }
}

function savedClientSecret(
  { values: { clientSecret }, grant }: Secret,
  tokenUrl: string,
): string | undefined {
  const [given, now] = [grant?.tokenUrl ?? '', tokenUrl].map(originOf);
  if (clientSecret === undefined || given === now) return clientSecret;
  fail(
    'sign-in',
    `The client secret was given for ${given}, and the token endpoint is now at ${now}.`,
    'If you trust that server, enter the secret again.',
  );
}
