import { VersionNotSupportedError } from '@a2a-js/sdk/errors';
import type { RequestHandler } from 'express';
import { asString } from '#shared/json';
import { versionHeader, versions } from '../versions';

/** No version means 0.3, and a patch number takes no part in the choice (§3.6). */
export function negotiatedVersion(requested: string | undefined): string {
  return requested?.trim().replace(/^(\d+\.\d+)\.\d+$/, '$1') || '0.3';
}

/** The SDK reads the header only, and letter for letter. A query parameter may stand in for it (§3.6.1). */
export const settleVersion: RequestHandler = (request, _response, next) => {
  const requested = request.header(versionHeader) || asString(request.query['A2A-Version']);
  request.headers[versionHeader] = negotiatedVersion(requested);
  next();
};

/** The SDK refuses too, but logs a stack trace and loses a request id of 0. */
export const requireKnownVersion: RequestHandler = (request, _response, next) => {
  const requested = request.header(versionHeader) ?? '';
  if (versions.includes(requested)) return next();
  throw new VersionNotSupportedError(`This agent speaks A2A ${versions.join(' and ')}, not ${requested}.`);
};
