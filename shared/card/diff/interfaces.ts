import { protocolLabel } from '../../a2a/protocol';
import { parseUrl } from '../../url';
import type { Card, CardInterface } from '../model';
import { interfaceKey } from '../read-interfaces';
import { type CardChange, change, match, originOf, removal } from './change';

export function diffInterfaces(before: Card, after: Card): CardChange[] {
  const [older, newer] = [callable(before), callable(after)];
  const same = match(older, newer, interfaceKey);
  const moved = match(same.removed, same.added, protocolLabel);
  const retargeted = match(moved.removed, moved.added, ({ binding, url }) => `${binding} ${url}`);
  const knownOrigins = new Set(older.map(({ url }) => originOf(url)));
  return [
    ...moved.kept.flatMap(([was, is]) => describeMove(was, is)),
    ...retargeted.kept.map(([was, is]) =>
      change(
        'breaking',
        is.pointer,
        `${is.url} now speaks ${protocolLabel(is)} instead of ${protocolLabel(was)}.`,
      ),
    ),
    ...retargeted.removed.map((was) =>
      removal('breaking', was.pointer, `The ${protocolLabel(was)} interface at ${was.url} was removed.`),
    ),
    ...retargeted.added.map((is) => {
      const added = `A ${protocolLabel(is)} interface was added at ${is.url}`;
      if (older.length === 0 || knownOrigins.has(originOf(is.url)))
        return change('compatible', is.pointer, `${added}.`);
      return change('security', is.pointer, `${added}, an origin that the card did not use before.`);
    }),
    ...reordering(same.kept, newer),
  ];
}

/** The provider's site is only a guess at an address, and is compared as part of the provider. */
function callable(card: Card): CardInterface[] {
  const distinct = new Map<string, CardInterface>();
  for (const entry of card.interfaces) {
    const normal = { ...entry, url: (/^https?:/i.test(entry.url) && parseUrl(entry.url)?.href) || entry.url };
    if (entry.source !== 'provider' && !distinct.has(interfaceKey(normal)))
      distinct.set(interfaceKey(normal), normal);
  }
  return [...distinct.values()];
}

function describeMove(was: CardInterface, is: CardInterface): CardChange[] {
  const name = `${protocolLabel(is)} interface`;
  const changes: CardChange[] = [];
  if (originOf(was.url) !== originOf(is.url)) {
    changes.push(
      change('security', is.pointer, `The ${name} moved to another origin, from ${was.url} to ${is.url}.`),
    );
  } else if (was.url !== is.url) {
    changes.push(change('breaking', is.pointer, `The ${name} moved from ${was.url} to ${is.url}.`));
  }
  if (was.tenant !== is.tenant) {
    changes.push(
      change(
        'breaking',
        is.pointer,
        `The tenant of the ${name} changed from ${was.tenant ?? 'none'} to ${is.tenant ?? 'none'}.`,
      ),
    );
  }
  return changes;
}

function reordering(kept: [CardInterface, CardInterface][], newer: CardInterface[]): CardChange[] {
  const inOldOrder = kept.map(([, is]) => is);
  const survivors = new Set(inOldOrder);
  const promoted = newer
    .filter((entry) => survivors.has(entry))
    .find((entry, index) => entry !== inOldOrder[index]);
  if (!promoted) return [];
  return [
    change(
      'compatible',
      promoted.pointer,
      `The order of preference changed: ${protocolLabel(promoted)} at ${promoted.url} now comes earlier.`,
    ),
  ];
}
