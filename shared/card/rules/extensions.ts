import { asArray, asObject, asString, isObject } from '../../json';
import { kindOf } from '../parse';
import { since03 } from '../schema';
import { quote } from '../spelling';
import type { Fault, Rule } from './rule';

export const extensionEntry: Rule = {
  id: 'extension-entry',
  level: 'warning',
  spec: '§4.4.4, §4.6.3',
  olderSpec: '0.3§5.5.2.1',
  versions: since03,
  summary:
    'Each extension has a distinct, versioned URI and an object as `params`. A required or undescribed extension is info.',
  check({ json, version }) {
    const seen = new Set<string>();
    const faults: Fault[] = [];
    for (const [index, entry] of asArray(asObject(json.capabilities)?.extensions).entries()) {
      if (!isObject(entry)) continue;
      const report = (key: string, fault: Omit<Fault, 'path'>) =>
        faults.push({ path: ['capabilities', 'extensions', index, key], ...fault });
      const uri = asString(entry.uri);
      if (uri) {
        const fault = checkUri(uri, seen);
        if (fault) report('uri', fault);
        seen.add(uri);
      } else if (version === '1.0' && !entry.uri) {
        // Before 1.0 it is a required field, and card-required reports it.
        report('uri', {
          message: 'The extension has no URI, so no client can ask for it.',
          fix: 'Add "uri".',
        });
      }
      if (entry.params != null && !isObject(entry.params)) {
        report('params', {
          message: `"params" must be an object, not ${kindOf(entry.params)}.`,
          fix: 'Write it as an object.',
        });
      }
      if (entry.required === true) {
        report('required', {
          level: 'info',
          message: 'Clients that do not know this extension cannot use the agent at all.',
          fix: 'Require it only if the agent cannot work without it.',
        });
      }
      if (!entry.description) {
        report('description', {
          level: 'info',
          message: 'The extension has no description.',
          fix: 'Say how the agent uses it.',
        });
      }
    }
    return faults;
  },
};

function checkUri(uri: string, seen: Set<string>): Omit<Fault, 'path'> | undefined {
  if (seen.has(uri))
    return { message: `The extension ${quote(uri)} is listed twice.`, fix: 'Remove the repeat.' };
  const fix = 'Use a URI with a version in it, such as https://example.com/ext/name/v1.';
  if (!URL.canParse(uri)) return { message: `${quote(uri)} is not a URI.`, fix };
  const afterHost = uri.replace(/^[^/]*\/\/[^/]*/, '');
  return /(?<![a-z\d])v?\d/i.test(afterHost)
    ? undefined
    : { message: `${quote(uri)} names no version of the extension.`, fix };
}
