import * as openid from 'openid-client';
import type { Context } from '#main/context';
import type { OAuthClient, SignInPrompt } from '#shared/api/auth';
import { slotLabel } from '#shared/credentials';
import { checkHeaders } from '#shared/headers';
import { fail, failIfCancelled } from '#shared/problem';
import { isWebUrl, parseUrl } from '#shared/url';
import { jwtFacts } from '../jwt';
import type { Secret } from '../vault';
import { awaitCallback } from './callback';
import { type Caller, configure, type Server, signInFailure } from './server';

type Tokens = openid.TokenEndpointResponse;
type Token = Required<Pick<Secret, 'values' | 'grant'>>;

export interface SignIn {
  server: Server;
  client: OAuthClient;
  clientSecret?: string;
  /** Shows the user where to go on. */
  present(prompt: Omit<SignInPrompt, 'scheme'>): void;
}

const patienceMs = 10 * 60_000;
/** A token is renewed this long before it ends, so that it does not end on the way. */
const marginMs = 30_000;

function parametersOf({ scopes, audience }: OAuthClient): Record<string, string> {
  const scope = scopes.trim().replace(/\s+/g, ' ');
  return { ...(scope && { scope }), ...(audience?.trim() && { audience: audience.trim() }) };
}

async function byBrowser(
  configuration: openid.Configuration,
  { server, client, present }: SignIn,
  signal: AbortSignal,
) {
  const state = openid.randomState();
  const verifier = openid.randomPKCECodeVerifier();
  const callback = await awaitCallback({ port: client.port, state, signal }, async (redirectUri) => {
    const url = openid.buildAuthorizationUrl(configuration, {
      ...parametersOf(client),
      state,
      redirect_uri: redirectUri,
      code_challenge: await openid.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      // OpenID Connect §11 ignores offline_access without it.
      ...(client.scopes.includes('offline_access') && { prompt: 'consent' }),
    });
    present({ url: url.href });
  });
  if (!server.issuer) callback.searchParams.delete('iss');
  return openid.authorizationCodeGrant(configuration, callback, {
    expectedState: state,
    pkceCodeVerifier: verifier,
  });
}

async function byDevice(
  configuration: openid.Configuration,
  { client, present }: SignIn,
  signal: AbortSignal,
) {
  const device = await openid.initiateDeviceAuthorization(configuration, parametersOf(client));
  const url = device.verification_uri_complete ?? device.verification_uri;
  if (!isWebUrl(url)) fail('sign-in', 'The server gave no web address to enter the code at.');
  present({ url, userCode: device.user_code });
  return openid.pollDeviceAuthorizationGrant(configuration, device, undefined, { signal });
}

/** `kept` is what the new tokens do not replace. */
function toToken(tokens: Tokens, from: Token['grant'], kept: Record<string, string>, now: number): Token {
  const { access_token: value, refresh_token: refreshToken, expires_in: seconds, scope } = tokens;
  checkHeaders({ Authorization: value });
  const expiresAt = seconds === undefined ? jwtFacts(value)?.expiresAt : now + seconds * 1000;
  return {
    values: { ...kept, value, ...(refreshToken && { refreshToken }) },
    grant: {
      ...from,
      granted: scope ?? from.granted,
      expiresAt,
      renewAt: expiresAt && expiresAt - Math.min(marginMs, (expiresAt - now) / 2),
    },
  };
}

/** A client secret goes to the token endpoint's origin, and to no other that a card may name beside it. */
function requireTokenOrigin({ tokenUrl }: Server, url: string | undefined): void {
  const { origin } = new URL(tokenUrl);
  if (url === undefined || parseUrl(url)?.origin === origin) return;
  fail('sign-in', `The client secret is for ${origin}, and would also go to ${url}.`, 'Choose another flow.');
}

export async function signIn(caller: Caller, request: SignIn, now: () => number): Promise<Token> {
  const { server, client, clientSecret } = request;
  if (clientSecret && client.flow === 'deviceCode') requireTokenOrigin(server, server.deviceAuthorizationUrl);
  const configuration = configure(caller, server, client, clientSecret);
  const deadline = AbortSignal.timeout(patienceMs);
  const signal = AbortSignal.any([deadline, ...(caller.signal ? [caller.signal] : [])]);
  const flows = {
    clientCredentials: () => openid.clientCredentialsGrant(configuration, parametersOf(client)),
    authorizationCode: () => byBrowser(configuration, request, signal),
    deviceCode: () => byDevice(configuration, request, signal),
  };
  const tokens = await flows[client.flow]().catch((error) => {
    if (deadline.aborted) fail('sign-in', 'The sign-in was not finished in 10 minutes.', 'Start it again.');
    failIfCancelled(signal);
    throw signInFailure(error, server, [clientSecret ?? '']);
  });
  const { tokenUrl, refreshUrl = '' } = server;
  const sharesOrigin = parseUrl(refreshUrl)?.origin === new URL(tokenUrl).origin;
  const grant = { client, tokenUrl, refreshUrl: sharesOrigin ? refreshUrl : undefined };
  return toToken(tokens, grant, clientSecret ? { clientSecret } : {}, now());
}

/** Asks the endpoint that is kept with the token, whatever the card or the workspace says by now. */
export async function renewToken(
  { net, now }: Pick<Context, 'net' | 'now'>,
  agentId: string,
  { slot, values, grant, origin, unverified }: Secret,
): Promise<Token> {
  const { refreshToken, clientSecret, value = '' } = values;
  if (!grant || (!refreshToken && grant.client.flow !== 'clientCredentials')) {
    fail(
      'sign-in',
      `The token for "${slotLabel(slot)}" has expired, and came without a refresh token.`,
      'Sign in again in the Auth tab (auth login on the command line).',
    );
  }
  const server = { tokenUrl: (refreshToken && grant.refreshUrl) || grant.tokenUrl };
  const caller = { net, agentId, unverifiedOrigin: unverified ? origin : undefined };
  const configuration = configure(caller, server, grant.client, clientSecret);
  const asking =
    refreshToken && grant.client.flow !== 'clientCredentials'
      ? openid.refreshTokenGrant(configuration, refreshToken)
      : openid.clientCredentialsGrant(configuration, parametersOf(grant.client));
  const tokens = await asking.catch((error) => {
    throw signInFailure(error, server, Object.values(values));
  });
  // A task's history may still repeat the token before this one.
  return toToken(tokens, grant, { ...values, previous: value }, now());
}
