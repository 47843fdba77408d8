import type { RequestHandler } from 'express';
import { asString } from '#shared/json';

/** No version means 0.3, and a patch number takes no part in the choice (§3.6). */
export function negotiatedVersion(requested: string | undefined): string {
  return requested?.trim().replace(/^(\d+\.\d+)\.\d+$/, '$1') || '0.3';
}

/** The SDK reads the header only, and letter for letter. A query parameter may stand in for it (§3.6.1). */
export const settleVersion: RequestHandler = (request, _response, next) => {
  const requested = request.header('a2a-version') || asString(request.query['A2A-Version']);
  request.headers['a2a-version'] = negotiatedVersion(requested);
  next();
};
