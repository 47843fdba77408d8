import { asArray, asString } from '../../json';
import { allVersions, since02 } from '../schema';
import { keyOf, quote } from '../spelling';
import type { Fault, Rule } from './rule';

export const skillIdUnique: Rule = {
  id: 'skill-id-unique',
  level: 'error',
  spec: '§4.4.5',
  olderSpec: '0.3§5.5.4',
  versions: allVersions,
  summary: 'No two skills share an id.',
  check({ owners }) {
    const faults: Fault[] = [];
    const seen = new Set<string>();
    for (const { owner, path } of owners) {
      const id = path.length > 0 && asString(owner.id);
      if (!id) continue;
      if (seen.has(id))
        faults.push({
          path: [...path, 'id'],
          message: `An earlier skill has the id ${quote(id)} too.`,
          fix: 'Give each skill its own id.',
        });
      seen.add(id);
    }
    return faults;
  },
};

const cardModes = ['defaultInputModes', 'defaultOutputModes'];
const skillModes = ['inputModes', 'outputModes'];
const mediaType = /^[\w*][\w!#$&^.+*-]*\/[\w*][\w!#$&^.+*-]*\s*(;|$)/;

/** What a short name may have meant. Only `text` is sure enough to be repaired. */
const suggestions = new Map([
  ['text', 'text/plain'],
  ['json', 'application/json'],
  ['data', 'application/json'],
  ['markdown', 'text/markdown'],
  ['html', 'text/html'],
  ['image', 'image/png'],
  ['audio', 'audio/mpeg'],
  ['file', 'application/octet-stream'],
]);

export const mediaTypes: Rule = {
  id: 'media-types',
  level: 'warning',
  spec: '§4.4.1, §4.4.5',
  olderSpec: '0.3§5.5',
  versions: since02,
  summary: 'Modes are media types, such as `text/plain` rather than `text`.',
  check({ owners }) {
    const faults: Fault[] = [];
    for (const { owner, path } of owners) {
      for (const name of path.length > 0 ? skillModes : cardModes) {
        const key = keyOf(owner, name);
        asArray(owner[key]).forEach((mode, index) => {
          if (typeof mode === 'string' && !mediaType.test(mode))
            faults.push(notMediaType(mode, [...path, key, index]));
        });
      }
    }
    return faults;
  },
};

function notMediaType(mode: string, path: Fault['path']): Fault {
  return {
    path,
    message: `${quote(mode)} is not a media type.`,
    fix: `Write a media type, such as "${suggestions.get(mode.toLowerCase()) ?? 'text/plain'}".`,
    repair: mode === 'text' ? { kind: 'set', value: 'text/plain' } : undefined,
  };
}
