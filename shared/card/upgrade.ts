import { isBinding } from '../a2a/protocol';
import { asArray, asObject, isObject, type JsonObject } from '../json';
import { toPointer, valueAt } from './pointer';
import { readCard } from './read';
import { bindingNames, interfaceKey, type ListedInterface, listInterfaces } from './read-interfaces';
import { readVersion } from './read-version';
import { cardShape } from './schema';
import { type Move, respell, without } from './upgrade-moves';
import { upgradeSecurity } from './upgrade-security';

export interface Upgrade {
  json: JsonObject;
  /** Everything that was moved, added or dropped, and whatever is left for the author to do. */
  moves: Move[];
}

/** Rewrites a card in the 1.0 shape. Unknown fields stay where they are, and the original is not changed. */
export function upgradeCard(original: JsonObject): Upgrade {
  const moves: Move[] = [];
  const version = readVersion(original);
  const json = respell(original, cardShape, [], moves);
  upgradeInterfaces(json, listInterfaces(json, version), moves);
  upgradeCapabilities(json, readCard(original).capabilities.extendedAgentCard, moves);
  upgradeSecurity(json, moves);
  for (const name of ['defaultInputModes', 'defaultOutputModes']) {
    if (version !== '0.1' || json[name] !== undefined) continue;
    json[name] = ['text/plain'];
    moves.push({ to: `/${name}`, message: `Added "${name}" with the 0.1 default, plain text.` });
  }
  if (moves.length > 0 && asArray(json.signatures).length > 0) {
    delete json.signatures;
    moves.push({
      from: '/signatures',
      message: 'Dropped the signatures, which cover the old card. Sign it again.',
    });
  }
  return { json: inSpecOrder(json), moves };
}

/** Known fields in the specification's order, then the others as they came. */
function inSpecOrder(json: JsonObject): JsonObject {
  const known = cardShape.fields.filter(({ name }) => name in json).map(({ name }) => [name, json[name]]);
  return { ...Object.fromEntries(known), ...json };
}

function upgradeInterfaces(json: JsonObject, listed: ListedInterface[], moves: Move[]): void {
  if (listed.length === 0) {
    moves.push({ message: 'The card has no address. Add "supportedInterfaces".' });
    return;
  }
  const entries: JsonObject[] = [];
  const places = new Map<string, number>();
  for (const entry of listed) {
    const written =
      entry.source !== 'url' && entry.path.length > 2
        ? asObject(valueAt(json, entry.path.slice(0, -1)))
        : undefined;
    const index = places.get(interfaceKey(entry)) ?? entries.length;
    places.set(interfaceKey(entry), index);
    const upgraded = { ...entries[index], ...toInterface(entry, written) };
    entries[index] = upgraded;
    const from = toPointer(entry.path.slice(0, 2));
    const to = `/supportedInterfaces/${index}`;
    if (from !== to || JSON.stringify(upgraded) !== JSON.stringify(written)) {
      moves.push({
        from,
        to,
        message: `Listed ${entry.url} as a ${upgraded.protocolBinding} ${entry.version} interface.`,
      });
    }
  }
  removeListed(json, listed);
  // Entries with no address stay, for validation to point out.
  json.supportedInterfaces = [...entries, ...[json.supportedInterfaces ?? []].flat()];
  for (const name of ['protocolVersion', 'preferredTransport']) {
    if (json[name] === undefined) continue;
    moves.push({
      from: `/${name}`,
      to: '/supportedInterfaces',
      message: `Each interface now says what "${name}" (${JSON.stringify(json[name])}) did.`,
    });
    delete json[name];
  }
  if (moves.length > 0 && listed.every((entry) => entry.version.startsWith('0.'))) {
    moves.push({
      to: '/supportedInterfaces',
      message: 'The interfaces keep their protocol version. Add a 1.0 interface once the server speaks 1.0.',
    });
  }
}

function toInterface(
  { url, binding, version, tenant }: ListedInterface,
  written: JsonObject = {},
): JsonObject {
  const protocolBinding = isBinding(binding) ? bindingNames[binding] : binding;
  const rest = written.protocolBinding ? written : without(written, 'transport');
  return { ...rest, url, protocolBinding, protocolVersion: version, ...(tenant && { tenant }) };
}

/** Takes out what became an interface, and each field that this leaves empty. */
function removeListed(json: JsonObject, listed: ListedInterface[]): void {
  const moved = new Set(listed.map(({ path }) => toPointer(path.slice(0, 2))));
  if (moved.has('/url')) delete json.url;
  for (const name of ['supportedInterfaces', 'endpoints', 'additionalInterfaces']) {
    const value = json[name];
    if (typeof value !== 'object' || value === null) continue;
    const left = Object.entries(value).filter(([key]) => !moved.has(toPointer([name, key])));
    if (left.length === 0) delete json[name];
    else json[name] = Array.isArray(value) ? left.map(([, item]) => item) : Object.fromEntries(left);
  }
}

function upgradeCapabilities(json: JsonObject, extendedAgentCard: boolean, moves: Move[]): void {
  const capabilities = json.capabilities ?? {};
  if (!isObject(capabilities)) return;
  if (json.supportsAuthenticatedExtendedCard !== undefined) {
    json.capabilities = Object.assign(capabilities, { extendedAgentCard });
    delete json.supportsAuthenticatedExtendedCard;
    moves.push({
      from: '/supportsAuthenticatedExtendedCard',
      to: '/capabilities/extendedAgentCard',
      message: 'The extended card is now a capability.',
    });
  }
  if (capabilities.stateTransitionHistory !== undefined) {
    const value = JSON.stringify(capabilities.stateTransitionHistory);
    moves.push({
      from: '/capabilities/stateTransitionHistory',
      message: `Dropped "stateTransitionHistory" (${value}), which 1.0 does not have.`,
    });
    delete capabilities.stateTransitionHistory;
  }
}
