import type { CallCredentials } from '#main/a2a/client';
import type { LoadedAgent } from '#main/agents/agents';
import type { Context } from '#main/context';
import type { ClientCertificate } from '#main/net/request';
import { AuthStore } from '#main/workspace/auth-store';
import type { Card } from '#shared/card/model';
import { clearTextWarning, schemeLabel, slotLabel, slotOf, slots } from '#shared/credentials';
import { mergeHeaders } from '#shared/headers';
import { mayGoTo, requireVerified, secretValues, withhold } from './agent-secrets';
import { namesOf, place, requirementInForce, schemeNamed, typedSecret } from './schemes';
import { type Secret, sensitiveValues } from './vault';

/** For one call or one command. Nothing here is saved. */
export interface CredentialOverrides {
  /** A value for each scheme, by its name. */
  auth?: Record<string, string>;
  headers?: Record<string, string>;
  /** Leaves out every saved credential. */
  anonymous?: boolean;
  /** Hears what the user should know before the call, such as that a credential will travel in clear. */
  warn?(message: string): void;
}

interface Destination {
  origin: string;
  isGrpc?: boolean;
  /** TLS verification is skipped on the workspace's word alone. */
  unverified?: boolean;
}

export interface Access {
  credentials: CallCredentials;
  /** Every value to mask, sent or not. */
  secrets: string[];
  clientCertificate?: ClientCertificate;
}

const fillHints = ['Fill it in the Auth tab.', 'Give it with --auth SCHEME=env:VARIABLE.'] as const;

function describe({ securitySchemes }: Card, { slot }: Secret): string {
  const scheme = securitySchemes.find((each) => slotOf(each) === slot);
  return scheme ? `${scheme.name} (${schemeLabel(scheme)})` : slotLabel(slot);
}

/** Decides which of an agent's secrets go with a request, and keeps its tokens fresh. */
export class Credentials {
  readonly choices: AuthStore;
  /** By agent, the origins that its credentials were kept from, so that the user can agree to them. */
  readonly withheld = new Map<string, Set<string>>();
  private readonly renewals = new Map<string, Promise<Secret>>();

  constructor(private readonly context: Omit<Context, 'credentials'>) {
    this.choices = new AuthStore(context.workspace.db);
  }

  /** Throws, so that nothing is sent, when a credential is lacking or may not go there. */
  async access(agent: LoadedAgent, to: Destination, overrides: CredentialOverrides = {}): Promise<Access> {
    const { record, card } = agent;
    const { auth = {}, headers = {}, anonymous, warn } = overrides;
    const { origin } = to;
    const stored = await this.context.secrets.of(record);
    const given = Object.entries(auth).map(([name, value]) =>
      typedSecret(schemeNamed(card, name), origin, value),
    );
    const wanted = anonymous ? [] : await this.savedSlotsFor(agent, origin, overrides);
    const saved = wanted
      .filter((slot) => !given.some((secret) => secret.slot === slot))
      .map((slot) => this.cleared(record.id, slot, stored, to));

    const fresh = await Promise.all(saved.map((secret) => this.renewed(record.id, secret)));
    const sent = [...given, ...fresh];
    const placed = place(sent, to.isGrpc ?? false);
    const names = [...sent.map((secret) => describe(card, secret)), ...Object.keys(headers)];
    const warning = names.length > 0 && clearTextWarning(origin);
    if (warning) warn?.(warning);

    const tokens = fresh.filter(({ grant }) => grant);
    const renew = async (refused: boolean) => {
      if (refused) await Promise.all(tokens.map((token) => this.renewed(record.id, token, true)));
      return this.access(agent, to, { ...overrides, warn: undefined });
    };
    const certificate = sent.find(({ slot }) => slot === slots.certificate);
    return {
      credentials: {
        origin,
        query: placed.query,
        headers: mergeHeaders(placed.headers, Object.entries(headers)),
        names,
        renew: tokens.length > 0 ? renew : undefined,
      },
      secrets: [...secretValues([...stored, ...sent]), ...sensitiveValues(headers)],
      clientCertificate: certificate && { ...certificate.values, origin },
    };
  }

  /** The requirement in force, and the names of the schemes that have something to send. */
  async requirementOf({ record, card }: LoadedAgent, origin: string, given: string[] = []) {
    const listed = new Set(record.secretSlots.map(({ slot }) => slot));
    if (origin && card.securitySchemes.some(({ kind }) => kind === 'mutualTls')) {
      const { clientCertificate } = await this.context.net.route(new URL(origin));
      if (clientCertificate) listed.add(slots.certificate);
    }
    const saved = card.securitySchemes.filter((scheme) => listed.has(slotOf(scheme)));
    const filled = [...given, ...saved.map(({ name }) => name)];
    const isFilled = (name: string) => filled.includes(name);
    const withGiven = card.security.filter((each) => namesOf(each).some((name) => given.includes(name)));
    const requirement =
      given.length > 0
        ? requirementInForce(withGiven, isFilled)
        : requirementInForce(card.security, isFilled, this.choices.get(record.id).requirement);
    return { requirement, filled };
  }

  private async savedSlotsFor(
    agent: LoadedAgent,
    origin: string,
    overrides: CredentialOverrides,
  ): Promise<string[]> {
    const { record, card } = agent;
    const { requirement, filled } = await this.requirementOf(
      agent,
      origin,
      Object.keys(overrides.auth ?? {}),
    );
    for (const name of requirement ?? []) {
      schemeNamed(card, name);
      if (filled.includes(name)) continue;
      const together = requirement?.filter((other) => other !== name).join(' and ');
      withhold(`The agent needs "${name}"${together && ` together with ${together}`}.`, ...fillHints);
    }
    // A scheme that only a skill asks for, or that nothing does, goes along once it is filled.
    const alternatives = card.security.flatMap(namesOf);
    const extras = requirement?.length === 0 ? [] : filled.filter((name) => !alternatives.includes(name));
    const wanted = [...(requirement ?? []), ...extras].map((name) => slotOf(schemeNamed(card, name)));
    const isReplaced = (names: string[]) => names.every((name) => overrides.headers?.[name] !== undefined);
    return record.secretSlots
      .filter(({ slot, names }) => {
        if (slot === slots.callHeaders) return !isReplaced(names);
        return slot === slots.certificate || wanted.includes(slot);
      })
      .map(({ slot }) => slot);
  }

  private cleared(
    agentId: string,
    slot: string,
    stored: Secret[],
    { origin, unverified }: Destination,
  ): Secret {
    const label = slotLabel(slot);
    const secret =
      stored.find((each) => each.slot === slot) ??
      withhold(`This machine's keychain has nothing for "${label}".`, ...fillHints);
    if (!mayGoTo(secret, origin)) {
      this.withheld.set(agentId, (this.withheld.get(agentId) ?? new Set<string>()).add(origin));
      this.context.changed('auth');
      withhold(
        `Nothing was sent: "${label}" was given for ${secret.origin}, and this would go to ${origin}.`,
        'If that is the same agent, allow it in the Auth tab.',
        `If that is the same agent: a2a-loupe auth allow TARGET ${origin} --workspace FILE`,
      );
    }
    if (unverified) requireVerified([secret], origin);
    return secret;
  }

  /** Calls that find a token expired at the same time share one renewal. */
  private async renewed(agentId: string, secret: Secret, wasRefused = false): Promise<Secret> {
    if (!secret.grant || !(wasRefused || this.context.now() >= (secret.grant.renewAt ?? Infinity)))
      return secret;
    const key = `${agentId} ${secret.slot}`;
    const renewal =
      this.renewals.get(key) ?? this.renew(agentId, secret).finally(() => this.renewals.delete(key));
    this.renewals.set(key, renewal);
    return renewal;
  }

  private async renew(agentId: string, stale: Secret): Promise<Secret> {
    const { vault, changed } = this.context;
    const isStale = ({ slot, values }: Secret) => slot === stale.slot && values.value === stale.values.value;
    // Another call or process may have renewed it since it was read, and a refresh token works only once.
    const latest = (await vault.all(agentId)).find(({ slot }) => slot === stale.slot);
    if (latest && !isStale(latest) && latest.origin === stale.origin) return latest;

    const { renewToken } = await import('./oauth/grants');
    const token = await renewToken(this.context, agentId, stale);
    await vault.update(agentId, (all) => all.map((each) => (isStale(each) ? { ...each, ...token } : each)));
    changed('auth');
    return { ...stale, ...token };
  }
}
