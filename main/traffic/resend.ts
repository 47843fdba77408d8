import { cardAccess } from '#main/agents/card-access';
import { secretValues } from '#main/auth/agent-secrets';
import { sensitiveValues } from '#main/auth/vault';
import { mask, Redactor } from '#main/net/redactor';
import { NetFailure, type NetRequest } from '#main/net/request';
import type { Services } from '#main/services';
import type { Exchange, HeaderList, RequestDraft, RequestHead } from '#shared/api/traffic';
import { headerValue, looksSecret } from '#shared/headers';
import { limits } from '#shared/limits';
import { fail } from '#shared/problem';
import { type EditedRequest, readDraft } from './draft';
import { masked } from './request';

type Access = Pick<NetRequest, 'credentials' | 'secrets' | 'network'> & {
  silenceMs?: number;
  /** Puts back the secrets that are part of an address. */
  redactor?: Redactor;
};

/** How the agent is reached at the origin that the original went to. */
async function accessFor(
  { context, agents, targets }: Services,
  { purpose, request }: Exchange,
  wantsSecrets: boolean,
): Promise<Access> {
  const { agentId, protocol } = purpose;
  if (!agentId || purpose.delivery) return {};
  const { origin } = new URL(request.url);
  const agent = agents.load(agentId);
  const secrets = await context.secrets.of(agent.record);
  const redactor = new Redactor(secretValues(secrets, origin));
  if (!protocol) return { ...(await cardAccess(context, origin, agent)), redactor };
  const endpoint = { ...protocol, url: origin };
  const target = await targets.of(agentId, { endpoint }).catch((error) => {
    // A credential that is missing, or may not go there, is no obstacle to a request without it.
    if (wantsSecrets) throw error;
    return targets.of(agentId, { endpoint, anonymous: true });
  });
  return { ...target, redactor };
}

/** Fills each placeholder that the user left in. One that they deleted is not sent. */
function withCredentials({ url, headers }: EditedRequest, access: Access, original: RequestHead) {
  const { origin: home, searchParams } = new URL(original.url);
  // A card chooses its own names, so whatever takes the place of a mask is a secret too.
  const isSecret = (name: string, before: HeaderList) =>
    looksSecret(name) || masked.test(headerValue(before, name) ?? '');
  const isHome = url.origin === home;
  const held = isHome && access.credentials?.origin === home ? access.credentials : undefined;
  const restore = (name: string, list: HeaderList = []): HeaderList[number] => {
    const value = headerValue(list, name);
    if (value !== undefined) return [name, value];
    const cause = isHome
      ? `No credential is saved for ${name}.`
      : `The credential for ${name} goes only to ${home}.`;
    return fail(
      'missing-credentials',
      cause,
      'Remove it from the request, or type a value in place of the asterisks.',
    );
  };

  const address = new URL(isHome && access.redactor ? access.redactor.reveal(url.href) : url);
  const query = [...url.searchParams]
    .filter(
      ([name, value]) =>
        value === mask && (address.searchParams.get(name) === mask || headerValue(held?.query ?? [], name)),
    )
    .map(([name]) => restore(name, held?.query));
  const typedQuery = [...url.searchParams].filter(
    ([name, value]) => !masked.test(value) && masked.test(searchParams.get(name) ?? ''),
  );
  for (const [name] of typedQuery) address.searchParams.set(name, mask);
  const typed = headers.filter(([name, value]) => value !== mask && isSecret(name, original.headers));
  const restored = headers
    .filter(([, value]) => value === mask)
    .map(([name]) => restore(name, held?.headers));
  return {
    url: address.href,
    headers: headers.filter(([name, value]) => value !== mask && !isSecret(name, original.headers)),
    credentials: { origin: url.origin, headers: [...typed, ...restored], query: [...query, ...typedQuery] },
    secrets: [...(access.secrets ?? []), ...sensitiveValues(Object.fromEntries([...typed, ...typedQuery]))],
    network: { ...access.network, skipTlsVerification: isHome && access.network?.skipTlsVerification },
  };
}

const aboutWebhooks = /push_?notification/i;

/** The answer holds tokens that cannot be known beforehand, and so cannot be masked. */
function readsWebhooks({ label, url }: EditedRequest): boolean {
  return aboutWebhooks.test(label + url.pathname) && /get|list/i.test(label);
}

/** The secrets that the user typed into a webhook's config. The JSON around them may be broken. */
function webhookSecrets({ url, body }: RequestDraft): string[] {
  if (!aboutWebhooks.test(url + body)) return [];
  return body.match(/(?<="(?:token|credentials)"\s{0,8}:\s{0,8}")[^"]+/g) ?? [];
}

/** Sends an edited copy of a request, once. How it ends is in the record, and is not thrown. */
export async function resend(
  services: Services,
  original: Exchange,
  draft: RequestDraft,
  options: { signal: AbortSignal; onExchange(exchangeId: number): void },
): Promise<void> {
  const edited = await readDraft(draft, original);
  const access = await accessFor(services, original, masked.test(draft.url + draft.headers));
  const { agentId, protocol, delivery } = original.purpose;
  const filled = withCredentials(edited, access, original.request);
  const request: NetRequest = {
    ...filled,
    secrets: [...filled.secrets, ...webhookSecrets(draft)],
    confidential: original.purpose.confidential ?? readsWebhooks(edited),
    purpose: {
      label: edited.label,
      agentId,
      protocol: delivery ? undefined : protocol,
      resendOf: original.id,
    },
    method: edited.method,
    body: edited.body.length > 0 ? edited.body : undefined,
    kind: 'write',
    timeout: { ms: access.silenceMs ?? limits.silenceTimeoutMs, of: 'silence' },
    signal: options.signal,
  };
  try {
    await services.context.net.request(request, { exchange: options.onExchange, head() {}, frames() {} });
  } catch (error) {
    if (!(error instanceof NetFailure) || error.problem.exchangeId === undefined) throw error;
  }
}
