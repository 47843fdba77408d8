import { asArray, isObject, type JsonObject } from '../../json';
import { hasScheme, parseAddress, parseUrl } from '../../url';
import { type ListedInterface, listInterfaces } from '../read-interfaces';
import { couldBeVersion01, readVersion } from '../read-version';
import { cardShape } from '../schema';
import type { Subject } from './rule';
import { checkShape } from './shape';

export function toSubject(json: JsonObject, text: string, sourceUrl?: string): Subject {
  const version = readVersion(json);
  const hybrid = version !== '1.0' && Array.isArray(json.supportedInterfaces);
  const maybe01 = version === '0.2' && couldBeVersion01(json);
  const owners: Subject['owners'] = [{ owner: json, path: [] }];
  for (const [index, skill] of asArray(json.skills).entries()) {
    if (isObject(skill)) owners.push({ owner: skill, path: ['skills', index] });
  }
  // `endpoints` is no field of the specification, and card-foreign-field says so.
  const interfaces = listInterfaces(json, version)
    .filter((entry) => entry.source !== 'endpoints')
    .map((entry) => ({ entry, address: addressOf(entry) }));
  return {
    json,
    text,
    version,
    hybrid,
    maybe01,
    source: sourceUrl ? parseUrl(sourceUrl) : undefined,
    interfaces,
    owners,
    shapeFaults: checkShape(json, cardShape, [], { version, hybrid, maybe01 }),
  };
}

function addressOf({ url, binding }: ListedInterface): URL | undefined {
  // Braces and angle brackets are a template that nobody filled in.
  if (/[\s{}<>]/.test(url)) return undefined;
  if (binding === 'grpc') return hasScheme(url) || /:\d+$/.test(url) ? parseAddress(url) : undefined;
  const isHttp = binding === 'jsonrpc' || binding === 'http+json';
  return (isHttp ? /^https?:\/\//i.test(url) : hasScheme(url)) ? parseUrl(url) : undefined;
}
