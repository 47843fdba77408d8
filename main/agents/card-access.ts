import querystring from 'node:querystring';
import { requireVerified, secretValues, valuesFor } from '#main/auth/agent-secrets';
import type { Secret } from '#main/auth/vault';
import type { Context } from '#main/context';
import type { FetchOptions } from '#main/discovery/card-fetch';
import { readTypedUrl } from '#main/discovery/locations';
import type { NetworkOptions } from '#main/net/request';
import type { AgentSettings } from '#shared/api/agents';
import { isCardSlot, slots } from '#shared/credentials';
import { checkHeaders, looksSecret, mergeHeaders } from '#shared/headers';
import type { LoadedAgent } from './agents';

/** An address as typed, with its secrets set apart. */
export interface TypedAddress {
  url: URL;
  otherScheme?: URL;
  /** Absent when the user gave none, so that saved ones stay. */
  headers?: Record<string, string>;
  /** Query parameters that look like keys. They stay in the URL that is sent, and are masked elsewhere. */
  keys: Record<string, string>;
}

export function readAddress(text: string, cardHeaders?: Record<string, string>): TypedAddress {
  const { url, otherScheme } = readTypedUrl(text);
  let headers = cardHeaders && checkHeaders(cardHeaders);
  if (url.username || url.password) {
    const login = Buffer.from(querystring.unescape(`${url.username}:${url.password}`)).toString('base64');
    headers = { Authorization: `Basic ${login}`, ...headers };
    for (const each of otherScheme ? [url, otherScheme] : [url]) each.username = each.password = '';
  }
  const keys = Object.fromEntries([...url.searchParams].filter(([name]) => looksSecret(name)));
  // No secret goes out in clear on a guess.
  const hasSecrets = Object.keys({ ...headers, ...keys }).length > 0;
  return {
    url,
    otherScheme: hasSecrets && otherScheme?.protocol === 'http:' ? undefined : otherScheme,
    headers,
    keys,
  };
}

export function networkOptionsOf({ skipTlsVerification }: AgentSettings): NetworkOptions {
  return { skipTlsVerification };
}

/** The secrets that an address brings, as they will be saved once its card is at `origin`. */
export function typedSecrets(
  { headers, keys }: Pick<TypedAddress, 'headers' | 'keys'>,
  origin: string,
): Secret[] {
  const secrets: Secret[] = [{ slot: slots.urlKeys, origin, values: keys }];
  return headers ? [...secrets, { slot: slots.cardHeaders, origin, values: headers }] : secrets;
}

/** How to fetch a card from `origin`. Of two secrets in one slot, the first counts. */
export function cardFetchOptions(origin: string, secrets: Secret[], settings: AgentSettings): FetchOptions {
  const headers = Object.entries(valuesFor(secrets, slots.cardHeaders, origin) ?? {});
  return {
    credentials: { origin, headers },
    secrets: secretValues(secrets),
    network: networkOptionsOf(settings),
    timeoutMs: settings.cardTimeoutSeconds && settings.cardTimeoutSeconds * 1000,
  };
}

/** The same for an agent that may be saved. `typed` and `own` are what the user gives for this fetch. */
export async function cardAccess(
  { secrets, credentials }: Context,
  origin: string,
  saved: LoadedAgent | undefined,
  { typed = [], own = {} }: { typed?: Secret[]; own?: AgentSettings } = {},
): Promise<FetchOptions> {
  const stored = saved ? await secrets.of(saved.record) : [];
  const settings = { ...saved?.record.settings, ...own };
  const options = cardFetchOptions(origin, [...typed, ...stored], settings);
  const isTyped = (slot: string) => typed.some((secret) => secret.slot === slot);
  const unverified = settings.skipTlsVerification && !own.skipTlsVerification;
  if (unverified)
    requireVerified(
      stored.filter(({ slot }) => isCardSlot(slot) && !isTyped(slot)),
      origin,
    );
  if (!saved || isTyped(slots.cardHeaders) || !credentials.choices.get(saved.record.id).forCard)
    return options;

  const access = await credentials.access(saved, { origin, unverified });
  const headers = mergeHeaders(access.credentials.headers, options.credentials?.headers ?? []);
  return {
    ...options,
    credentials: { ...access.credentials, headers },
    secrets: [...secretValues(typed), ...access.secrets],
    network: { ...options.network, clientCertificate: access.clientCertificate },
  };
}
