import { decodeJwt } from 'jose/jwt/decode';
import type { TokenFacts } from '#shared/api/auth';
import { asString, asStrings } from '#shared/json';

/** What a token says of itself, if it is a JWT. Only the agent can say whether it is true. */
export function jwtFacts(token: string): Omit<TokenFacts, 'renews'> | undefined {
  try {
    const { exp, iss, sub, scp, scope = scp } = decodeJwt(token);
    return {
      expiresAt: typeof exp === 'number' && Math.abs(exp) < 1e12 ? exp * 1000 : undefined,
      scopes: asString(scope)?.split(' ') ?? asStrings(scope),
      issuer: asString(iss),
      subject: asString(sub),
    };
  } catch {
    return undefined;
  }
}
