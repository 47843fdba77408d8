import type { Request } from 'express';

/** The versions served, best first. */
export const versions = ['1.0', '0.3'];

export const versionHeader = 'a2a-version';

/** Holds only after `settleVersion` has filled in the header. */
export function isLegacyRequest(request: Request): boolean {
  return request.header(versionHeader) === '0.3';
}
