import { unescape as unescapeSegment } from 'node:querystring';
import type { Binding } from '#shared/a2a/protocol';
import { type Served, withoutEndSlash } from './card';

export interface Route {
  served: Served[];
  binding: Binding;
  /** On HTTP+JSON, the path below the interface's. */
  below?: string;
}

/** One segment may come first: a tenant, or the `v1` of 0.3. */
const restPath = /^(\/[^/]+)??(\/(?:message:\w+|tasks(?:\/.*)?|extendedAgentCard|card))$/;

const extendedCard02 = '/agent/authenticatedExtendedCard';

/** The interfaces that an HTTP request is for. */
export function findRoute(interfaces: Served[], verb: string, requestPath: string): Route | undefined {
  const path = withoutEndSlash(requestPath);
  const at = (binding: Binding, base: string) =>
    interfaces.filter((each) => each.binding === binding && each.path === base);
  const rpc = verb === 'POST' ? at('jsonrpc', path) : [];
  if (rpc.length > 0) return { served: rpc, binding: 'jsonrpc' };

  const [rest] = interfaces
    .filter((each) => each.binding === 'http+json' && path.startsWith(`${each.path}/`))
    .filter((each) => restPath.test(path.slice(each.path.length)))
    .sort((a, b) => b.path.length - a.path.length);
  if (rest)
    return { served: at('http+json', rest.path), binding: 'http+json', below: path.slice(rest.path.length) };

  // 0.2 has its extended card at a plain address beside the endpoint.
  const early = verb === 'GET' && path.endsWith(extendedCard02) ? interfaces.filter(is02) : [];
  return early.length > 0 ? { served: early, binding: 'http+json', below: extendedCard02 } : undefined;
}

const is02 = ({ version }: Served) => version === '0.2';

/** A 1.0 HTTP+JSON path, as its tenant and the rest. */
export function splitTenant(below: string): { tenant?: string; method: string } {
  const [, segment, method = below] = restPath.exec(below) ?? [];
  return { tenant: segment && unescapeSegment(segment.slice(1)), method };
}

/** `/app`, from `app/` and the like. */
export function contextPathOf(typed: string | undefined): string {
  return typed ? `/${withoutEndSlash(typed.trim()).replace(/^\//, '')}` : '';
}
