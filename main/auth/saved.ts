import type { SecretSlot } from '#main/workspace/agent-store';
import type { SavedCredential, TokenFacts } from '#shared/api/auth';
import { slots } from '#shared/credentials';
import { jwtFacts } from './jwt';
import type { Secret } from './vault';

function tokenFacts({ values, grant }: Secret): TokenFacts | undefined {
  const claims = jwtFacts(values.value ?? '');
  if (!grant) return claims && { ...claims, renews: false };
  return {
    ...claims,
    expiresAt: grant.expiresAt,
    scopes: grant.granted?.split(' ') ?? claims?.scopes,
    renews: 'refreshToken' in values || grant.client.flow === 'clientCredentials',
  };
}

/** All that the window and the terminal may know of a secret. */
export function describeSaved(
  { slot, origin, names }: SecretSlot,
  secret: Secret | undefined,
): SavedCredential {
  const headerNames = slot === slots.callHeaders || slot === slots.cardHeaders ? names : undefined;
  if (!secret) return { slot, missing: true, origins: [origin], headerNames };
  const { alsoAt = [], username, certificate, grant, values } = secret;
  return {
    slot,
    missing: false,
    origins: [secret.origin, ...alsoAt],
    headerNames,
    username,
    certificate,
    token: tokenFacts(secret),
    client: grant && { ...grant.client, tokenUrl: grant.tokenUrl, hasSecret: 'clientSecret' in values },
  };
}
