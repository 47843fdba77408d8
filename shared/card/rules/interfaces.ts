import { isBinding } from '../../a2a/protocol';
import { asObject } from '../../json';
import { hasScheme, isLocalHost, isLoopbackHost, isUnspecifiedHost } from '../../url';
import { type Path, valueAt } from '../pointer';
import { bindingNames, interfaceKey, type ListedInterface } from '../read-interfaces';
import { majorMinor } from '../read-version';
import { allVersions, only10, since03 } from '../schema';
import { field, keyOf, quote } from '../spelling';
import type { Fault, Rule, Subject } from './rule';
import { shapeFaultsOf } from './structure';

/** Cards repeat one URL or origin for each binding and version, and a wrong one is still one cause. */
function eachAddress(
  subject: Subject,
  judge: (entry: ListedInterface, address?: URL) => Omit<Fault, 'path'> | undefined,
): Fault[] {
  const faults = new Map<string, Fault>();
  for (const { entry, address } of subject.interfaces) {
    const fault = judge(entry, address);
    if (fault && !faults.has(fault.message)) faults.set(fault.message, { path: entry.path, ...fault });
  }
  return [...faults.values()];
}

/** The text that stands beside an interface's URL under this name. */
function sibling(
  { json }: Subject,
  entry: ListedInterface,
  name: string,
): { path: Path; text: string } | undefined {
  const parent = entry.path.slice(0, -1);
  const object = asObject(valueAt(json, parent)) ?? {};
  const key = keyOf(object, name);
  const text = object[key];
  return typeof text === 'string' && text.trim() ? { path: [...parent, key], text } : undefined;
}

export const ifaceUrl: Rule = {
  id: 'iface-url',
  level: 'error',
  spec: '§4.4.6, §8.3.1',
  olderSpec: '0.3§5.6',
  versions: allVersions,
  summary: 'Each address is an absolute URL, or `host:port` for gRPC.',
  check: (subject) => [
    ...shapeFaultsOf(subject, 'empty-address'),
    ...eachAddress(subject, ({ url, binding }, address) => {
      if (address) return undefined;
      const example = binding === 'grpc' ? 'agent.example.com:443' : 'https://agent.example.com/a2a';
      return {
        message: `${quote(url)} is not an address that a client can call.`,
        fix: `Write the whole address, such as ${example}.`,
      };
    }),
  ],
};

export const ifaceHttps: Rule = {
  id: 'iface-https',
  level: 'error',
  spec: '§7.1',
  olderSpec: '0.3§4.1',
  versions: allVersions,
  summary: 'Addresses are encrypted. On loopback or a private network, a plain one is info.',
  check: (subject) =>
    eachAddress(subject, ({ url }, address) => {
      // A bare host:port, or a gRPC URL, does not say whether TLS is used.
      if (!address || !/^(http|ws):/i.test(url)) return undefined;
      if (isLocalHost(address.hostname)) {
        return {
          level: 'info',
          message: `${address.origin} is not encrypted, which is fine only for local use.`,
          fix: 'Use HTTPS in production.',
        };
      }
      return {
        message: `${address.origin} is not encrypted, so messages and credentials travel in clear.`,
        fix: 'Serve the agent over TLS and advertise that address.',
      };
    }),
};

export const ifaceHost: Rule = {
  id: 'iface-host',
  level: 'info',
  spec: 'advice',
  versions: allVersions,
  summary:
    'A remote card does not point at loopback or another origin, no card points at `0.0.0.0`, and no interface is listed twice.',
  check: (subject) => [
    ...eachAddress(subject, (entry, address) => {
      const message = address && misplaced(entry, address, subject.source);
      return message
        ? { message, fix: 'Advertise the address at which clients reach the agent.' }
        : undefined;
    }),
    ...repeats(subject),
  ],
};

function misplaced({ binding }: ListedInterface, address: URL, source: URL | undefined): string | undefined {
  if (isUnspecifiedHost(address.hostname))
    return `${address.hostname} is an address to listen on, which clients cannot call.`;
  if (!source?.hostname) return undefined;
  if (isLoopbackHost(address.hostname)) {
    if (isLoopbackHost(source.hostname)) return undefined;
    return `The card came from ${source.host} but advertises ${address.host}, which is the client's own machine.`;
  }
  // gRPC usually has a port of its own.
  const same = binding === 'grpc' ? address.hostname === source.hostname : address.origin === source.origin;
  return same
    ? undefined
    : `The card came from ${source.origin} but sends clients to ${address.protocol}//${address.host}.`;
}

function repeats({ interfaces }: Subject): Fault[] {
  if (interfaces.length < 2) return [];
  const seen = new Set<string>();
  return interfaces.flatMap(({ entry }) => {
    // Each list is meant to repeat what the other fields say.
    const key = `${entry.source}\n${interfaceKey(entry)}`;
    if (seen.has(key))
      return {
        path: entry.path.slice(0, 2),
        message: 'This interface is listed twice.',
        fix: 'Remove the repeat.',
      };
    seen.add(key);
    return [];
  });
}

export const ifaceBinding: Rule = {
  id: 'iface-binding',
  level: 'warning',
  spec: '§5.8',
  olderSpec: '0.3§5.5.5',
  versions: since03,
  summary: 'Each binding is `JSONRPC`, `HTTP+JSON`, `GRPC` or a URI.',
  check: (subject) =>
    subject.interfaces.flatMap(({ entry }): Fault[] => {
      const written =
        entry.source === 'url'
          ? sibling(subject, entry, 'preferredTransport')
          : (sibling(subject, entry, 'protocolBinding') ?? sibling(subject, entry, 'transport'));
      const core = isBinding(entry.binding) ? bindingNames[entry.binding] : undefined;
      if (!written || written.text === core) return [];
      const { path, text } = written;
      if (core) {
        const message = `Clients match bindings by exact name, and ${quote(text)} is not "${core}".`;
        return [{ path, message, fix: `Write "${core}".`, repair: { kind: 'set', value: core } }];
      }
      if (hasScheme(text) || /^urn:/i.test(text)) return [];
      return [
        {
          path,
          message: `${quote(text)} is not a core binding.`,
          fix: 'Use JSONRPC, HTTP+JSON or GRPC, or name a custom binding by a URI.',
        },
      ];
    }),
};

export const ifaceVersion: Rule = {
  id: 'iface-version',
  level: 'warning',
  spec: '§3.6',
  versions: only10,
  summary: 'The protocol version of each interface is major.minor, with no patch number.',
  check: (subject) =>
    subject.interfaces.flatMap(({ entry }): Fault[] => {
      const written = entry.source === 'supportedInterfaces' && sibling(subject, entry, 'protocolVersion');
      if (!written || isMajorMinor(written.text)) return [];
      const short = majorMinor(written.text) ?? '';
      const fault = {
        path: written.path,
        message: `The protocol version ${quote(written.text)} is not major.minor.`,
      };
      if (!isMajorMinor(short)) return [{ ...fault, fix: 'Write a version such as "1.0".' }];
      return [{ ...fault, fix: `Write "${short}".`, repair: { kind: 'set', value: short } }];
    }),
};

function isMajorMinor(text: string): boolean {
  return /^\d+\.\d+$/.test(text);
}

export const ifacePreferred: Rule = {
  id: 'iface-preferred',
  level: 'error',
  spec: '0.3§5.6.4',
  versions: ['0.3'],
  summary:
    '`preferredTransport` is set, and no URL has two transports. It is a warning when the other interfaces leave the main one out.',
  check({ json, interfaces }) {
    const entries = interfaces.map(({ entry }) => entry);
    const main = entries.find((entry) => entry.source === 'url');
    if (!main) return [];
    const preferred = field(json, 'preferredTransport');
    if (preferred === undefined || preferred === '')
      return [unsetPreference(json.preferredTransport, main, entries)];
    const additional = entries.filter((entry) => entry.source === 'additionalInterfaces');
    const faults = conflicts([main, ...additional]);
    // A card that also has supportedInterfaces lists the main interface there.
    if (additional.length > 0 && !entries.some((entry) => entry !== main && entry.url === main.url)) {
      faults.push({
        path: [keyOf(json, 'additionalInterfaces')],
        level: 'warning',
        message: '"additionalInterfaces" leaves out the main URL and its transport.',
        fix: 'Add an entry for "url" and "preferredTransport".',
      });
    }
    return faults;
  },
};

function unsetPreference(written: unknown, main: ListedInterface, entries: ListedInterface[]): Fault {
  const contradicted = entries.some((entry) => entry.url === main.url && entry.binding !== 'jsonrpc');
  return {
    path: ['preferredTransport'],
    message: 'The card does not say which transport its main URL speaks.',
    fix: 'Set "preferredTransport". Clients assume "JSONRPC" without it.',
    repair:
      written === undefined && !contradicted ? { kind: 'add', value: 'JSONRPC', after: 'url' } : undefined,
  };
}

function conflicts(entries: ListedInterface[]): Fault[] {
  const bindings = new Map<string, string>();
  return entries.flatMap(({ url, binding, path }) => {
    const first = bindings.get(url) ?? binding;
    bindings.set(url, first);
    if (first === binding) return [];
    return {
      path,
      message: `One URL is declared for both ${quote(first)} and ${quote(binding)}.`,
      fix: 'Give each transport its own URL.',
    };
  });
}
