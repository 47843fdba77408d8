import type { Requirement } from '../model';
import { quote } from '../spelling';
import { type CardChange, change } from './change';

/** For a scheme that was renamed, or split off by flow, its name in the older card. */
export type SchemeNames = Map<string, string>;

/** One way in: every scheme and scope that it needs. */
interface Alternative {
  needs: Set<string>;
  label: string;
}

/** Compares who gets in: callers that are now refused, and callers that are now let in. */
export function diffRequirements(
  pointer: string,
  who: string,
  before: Requirement[],
  after: Requirement[],
  names: SchemeNames,
): CardChange[] {
  const [older, newer] = [alternatives(before, new Map()), alternatives(after, names)];
  const changes: CardChange[] = [];
  const shutOut = unmet(onlyIn(older, newer), newer);
  const letIn = unmet(onlyIn(newer, older), older);
  if (shutOut.length > 0) {
    const message = `${who} no longer accepts ${list(shutOut)}. It needs ${list([...newer.values()])}.`;
    changes.push(change('breaking', pointer, message));
  }
  if (letIn.length > 0) {
    changes.push(
      change(
        'security',
        pointer,
        `${who} now accepts ${list(letIn)}. It needed ${list([...older.values()])}.`,
      ),
    );
  }
  if (changes.length === 0 && onlyIn(older, newer).length + onlyIn(newer, older).length > 0) {
    changes.push(
      change(
        'compatible',
        pointer,
        `${who} lists other ways to authenticate, which let the same callers in: ${list([...newer.values()])}.`,
      ),
    );
  }
  return changes;
}

function alternatives(requirements: Requirement[], names: SchemeNames): Map<string, Alternative> {
  const found = new Map<string, Alternative>();
  for (const requirement of requirements.length > 0 ? requirements : [[]]) {
    const needs = requirement.flatMap(({ scheme, scopes }) => {
      const name = names.get(scheme) ?? scheme;
      return [JSON.stringify([name]), ...scopes.map((scope) => JSON.stringify([name, scope]))];
    });
    const parts = requirement.map(
      ({ scheme, scopes }) => quote(scheme) + (scopes.length > 0 ? ` (${scopes.join(', ')})` : ''),
    );
    found.set([...new Set(needs)].sort().join(), {
      needs: new Set(needs),
      label: parts.join(' with ') || 'calls without credentials',
    });
  }
  return found;
}

function onlyIn(these: Map<string, Alternative>, those: Map<string, Alternative>): Alternative[] {
  return [...these].filter(([key]) => !those.has(key)).map(([, alternative]) => alternative);
}

/** The alternatives whose holders meet none of the accepted ones. */
function unmet(held: Alternative[], accepted: Map<string, Alternative>): Alternative[] {
  // Filed under their last need, the most specific, so that long lists are not compared pair by pair.
  const byNeed = new Map<string, string[][]>();
  for (const { needs } of accepted.values()) {
    const all = [...needs];
    const last = all.at(-1);
    if (last === undefined) return [];
    const filed = byNeed.get(last) ?? [];
    filed.push(all);
    byNeed.set(last, filed);
  }
  return held.filter(({ needs }) => {
    const candidates = [...needs].flatMap((need) => byNeed.get(need) ?? []);
    return !candidates.some((all) => all.every((need) => needs.has(need)));
  });
}

function list(found: Alternative[]): string {
  const labels = found.slice(0, 5).map(({ label }) => label);
  return [...labels, ...(found.length > 5 ? [`${found.length - 5} more`] : [])].join(' or ');
}
