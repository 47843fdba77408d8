import * as openid from 'openid-client';
import type { Net } from '#main/net/net';
import { Redactor } from '#main/net/redactor';
import type { NetRequest } from '#main/net/request';
import type { OAuthClient, SignInFlow } from '#shared/api/auth';
import type { SecurityScheme } from '#shared/card/model';
import { clearTextWarning, flowLabels } from '#shared/credentials';
import { excerpt } from '#shared/format';
import { asObject, asString, type JsonObject, parseJson } from '#shared/json';
import { Failure, fail } from '#shared/problem';
import { isWebUrl } from '#shared/url';

/** The endpoints of an authorization server. */
export interface Server {
  /** Known only from its metadata. */
  issuer?: string;
  tokenUrl: string;
  refreshUrl?: string;
  authorizationUrl?: string;
  deviceAuthorizationUrl?: string;
}

/** On whose behalf a server is called. */
export interface Caller {
  net: Net;
  agentId: string;
  signal?: AbortSignal;
  /** The agent's origin, when TLS verification is skipped for it. The server may share it. */
  unverifiedOrigin?: string;
}

const timeoutMs = 30_000;

function requestFor({ agentId, signal, unverifiedOrigin }: Caller, label: string, url: string) {
  return {
    purpose: { label, agentId },
    url,
    signal,
    network: { skipTlsVerification: new URL(url).origin === unverifiedOrigin },
    timeout: { ms: timeoutMs, of: 'whole' },
    limit: { bytes: 2 ** 20, of: "an authorization server's reply" },
  } satisfies Partial<NetRequest>;
}

function jsonIn(body: Buffer): JsonObject | undefined {
  return asObject(parseJson(new TextDecoder().decode(body)));
}

async function discover(caller: Caller, url: string): Promise<Partial<Server>> {
  if (!isWebUrl(url))
    fail('sign-in', `The card's discovery address, "${excerpt(url)}", is not a web address.`);
  const { status, body, exchangeId } = await caller.net.read({
    ...requestFor(caller, 'OAuth metadata', url),
    method: 'GET',
    headers: [['Accept', 'application/json']],
    kind: 'read',
  });
  const metadata = jsonIn(body) ?? {};
  const tokenUrl = asString(metadata.token_endpoint);
  if (!tokenUrl) {
    const message = `${url} answered HTTP ${status}, and names no token endpoint.`;
    throw new Failure({ code: 'sign-in', message, hint: 'Check that address in the card.', exchangeId });
  }
  // The user was warned of the addresses in the card, and has not seen this one.
  const warning = !clearTextWarning(url) && clearTextWarning(tokenUrl);
  if (warning) fail('sign-in', `The server names a token endpoint without TLS. ${warning}`);
  return {
    issuer: asString(metadata.issuer),
    tokenUrl,
    authorizationUrl: asString(metadata.authorization_endpoint),
    deviceAuthorizationUrl: asString(metadata.device_authorization_endpoint),
  };
}

const neededBy = {
  clientCredentials: ['tokenUrl'],
  authorizationCode: ['tokenUrl', 'authorizationUrl'],
  deviceCode: ['tokenUrl', 'deviceAuthorizationUrl'],
} as const;

/** From the card where it names the endpoints, and else from the server's metadata. */
export async function findServer(caller: Caller, scheme: SecurityScheme, flow: SignInFlow): Promise<Server> {
  const lacking = (server: Partial<Server>) => neededBy[flow].find((name) => !isWebUrl(server[name] ?? ''));
  let server: Partial<Server> = {};
  if (scheme.kind === 'openIdConnect') server = await discover(caller, scheme.url);
  if (scheme.kind === 'oauth2') {
    server = scheme.flows.find(({ kind }) => kind === flow) ?? {};
    if (lacking(server) && scheme.metadataUrl) server = await discover(caller, scheme.metadataUrl);
  }
  const { issuer, tokenUrl, refreshUrl, authorizationUrl, deviceAuthorizationUrl } = server;
  if (!tokenUrl || lacking(server)) {
    fail(
      'sign-in',
      `"${scheme.name}" has no usable ${lacking(server)}, which this flow needs: ${flowLabels[flow]}.`,
      'Choose another flow, or paste an access token.',
    );
  }
  return { issuer, tokenUrl, refreshUrl, authorizationUrl, deviceAuthorizationUrl };
}

function fetchThrough(caller: Caller, secrets: string[]): openid.CustomFetch {
  return async (url, { method, headers, body }) => {
    const response = await caller.net.read({
      ...requestFor(caller, 'OAuth', url),
      method,
      headers: Object.entries(headers).filter(([name]) => name !== 'user-agent'),
      body: Buffer.from(String(body ?? '')),
      kind: 'write',
      confidential: true,
      secrets,
    });
    const { status, exchangeId } = response;
    const json = jsonIn(response.body);
    if (!json) {
      throw new Failure({
        code: 'sign-in',
        message: `${url} answered HTTP ${status}, and not in JSON.`,
        exchangeId,
      });
    }
    // Only the access token is used, and without metadata there is no issuer to check an ID token against.
    // Some servers, such as GitHub's, send their errors with a 200.
    return Response.json({ ...json, id_token: undefined }, { status: json.error ? 400 : status });
  };
}

export function configure(
  caller: Caller,
  server: Server,
  { clientId, clientAuth }: OAuthClient,
  clientSecret: string | undefined,
): openid.Configuration {
  const withSecret = clientAuth === 'post' ? openid.ClientSecretPost : openid.ClientSecretBasic;
  const configuration = new openid.Configuration(
    {
      issuer: server.issuer ?? new URL(server.tokenUrl).origin,
      token_endpoint: server.tokenUrl,
      authorization_endpoint: server.authorizationUrl,
      device_authorization_endpoint: server.deviceAuthorizationUrl,
    },
    clientId,
    undefined,
    clientSecret ? withSecret(clientSecret) : openid.None(),
  );
  configuration[openid.customFetch] = fetchThrough(caller, clientSecret ? [clientSecret] : []);
  // Plain HTTP is how a provider runs on a developer's machine. Anywhere else, the user has been warned.
  openid.allowInsecureRequests(configuration);
  return configuration;
}

const hints: Record<string, string> = {
  invalid_client: 'Check the client ID and secret, and whether the secret belongs in the header or the form.',
  invalid_scope: 'Ask only for scopes that this client may have.',
  invalid_grant: 'Sign in again in the Auth tab (auth login on the command line).',
  unauthorized_client: 'This client may not use that flow.',
};

/** The server's own words, which may repeat what it was sent. */
export function signInFailure(error: unknown, { tokenUrl }: Server, secrets: string[]): Failure {
  if (error instanceof Failure) return error;
  const { cause, message } = error as Error;
  if (cause instanceof Failure) return cause;
  const { host } = new URL(tokenUrl);
  const said = (text: string) => excerpt(new Redactor(secrets).text(text), 300);
  if (error instanceof openid.ResponseBodyError || error instanceof openid.AuthorizationResponseError) {
    const reason = said([error.error, error.error_description].filter(Boolean).join(': '));
    return new Failure({
      code: 'sign-in',
      message: `${host} refused (${reason}).`,
      hint: hints[error.error],
    });
  }
  const reason = said(cause instanceof Error ? cause.message : message);
  return new Failure({ code: 'sign-in', message: `The sign-in at ${host} failed: ${reason}.` });
}
