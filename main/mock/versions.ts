import type { Request } from 'express';
import type { Version } from '#shared/a2a/protocol';

export const versionHeader = 'a2a-version';

/** The SDK has two wire formats. 0.2 is written as 0.3 is, and 0.1 is translated to that. */
export function wireVersion(version: Version): '1.0' | '0.3' {
  return version === '1.0' ? '1.0' : '0.3';
}

/** No version means 0.3, and a patch number takes no part in the choice (§3.6). */
export function negotiatedVersion(requested: string | undefined): string {
  return requested?.trim().replace(/^(\d+\.\d+)\.\d+$/, '$1') || '0.3';
}

/** The version to answer in, of those that an address serves. Nothing when the one asked for is not served. */
export function chooseVersion(
  served: Version[],
  requested: string | undefined,
  method = '',
): Version | undefined {
  const wanted = negotiatedVersion(requested);
  const older = served.filter((version) => version !== '1.0');
  // Before 1.0 there is no header, so such an agent pays it no heed, and only the method tells 0.1 apart.
  const isOlder = older.length === served.length || wanted === '0.3' || older.some((each) => each === wanted);
  if (!isOlder) return wanted === '1.0' ? wanted : undefined;
  const is01Method = /^tasks\/(send|pushNotification\/)/.test(method);
  return older.find((version) => (version === '0.1') === is01Method) ?? older[0];
}

/** Holds only once the header has been set to the wire version. */
export function isLegacyRequest(request: Request): boolean {
  return request.header(versionHeader) === '0.3';
}
