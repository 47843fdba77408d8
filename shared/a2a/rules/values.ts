import { standardBase64 } from '../../base64';
import { toPointer } from '../../card/pointer';
import { excerpt } from '../../format';
import { asObject, isObject, type JsonObject } from '../../json';
import { parseUrl } from '../../url';
import { protoEnum } from '../codecs/v1';
import { taskStates } from '../model';
import { readState } from '../read';
import { camelCase, field, isProto, type Node, type Shape } from './outline';
import { allVersions, type Fault, only10, pass, type ReplyRule, type Verdict } from './rule';

const shown = (value: unknown) => excerpt(JSON.stringify(value), 50);

const protoStates = taskStates.map((state) => protoEnum('TASK_STATE', state));
const states: Record<Shape, readonly string[]> = {
  '1.0': protoStates,
  '0.3-proto': protoStates.map((state) => state.replace('CANCELED', 'CANCELLED')),
  '0.3-rpc': taskStates,
  '0.1': taskStates.filter((state) => state !== 'auth-required' && state !== 'rejected'),
};
const rolesOf = (shape: Shape) => (isProto(shape) ? ['ROLE_USER', 'ROLE_AGENT'] : ['user', 'agent']);

function snakeCaseKeys(keys: string[], pointer: string): Fault[] {
  return keys
    .filter((key) => /^[a-z]+_[a-z]/.test(key))
    .map((key) => ({
      message: 'Keys are in snake_case, which other clients will not find.',
      pointer: pointer + toPointer([key]),
      fix: `Write keys in camelCase: ${excerpt(camelCase(key), 50)}.`,
    }));
}

function judgeNames({ kind, json, pointer, shape }: Node): Fault[] {
  const faults = snakeCaseKeys(Object.keys(json), pointer);
  if (isObject(json.file)) faults.push(...snakeCaseKeys(Object.keys(json.file), `${pointer}/file`));
  const name = kind === 'status' ? 'state' : 'role';
  const value = json[name];
  if (!value || (kind !== 'status' && kind !== 'message')) return faults;

  const known = kind === 'status' ? states[shape] : rolesOf(shape);
  if (known.some((each) => each === value)) return faults;
  const meant = known.filter((each) => kind === 'message' || readState(each) === readState(value));
  faults.push({
    message: `${shown(value)} is not a ${name} in this version.`,
    pointer: `${pointer}/${name}`,
    fix: `Write ${(kind === 'status' && readState(value) === 'unknown' ? known : meant).join(' or ') || 'another state'}.`,
  });
  return faults;
}

export const namesAndEnums: ReplyRule = {
  id: 'names-and-enums',
  level: 'error',
  spec: '§5.5, §4.1.3, §4.1.5',
  versions: allVersions,
  summary: 'Keys are camelCase outside `metadata` and `data`. States and roles are known strings.',
  needs: 'a call has a result',
  watch: () => ({
    result: ({ json, nodes, pointer }) =>
      nodes[0]?.json === json ? undefined : snakeCaseKeys(Object.keys(asObject(json) ?? {}), pointer),
    node: judgeNames,
  }),
};

/** ProtoJSON takes either alphabet, with or without padding. */
function isBase64(value: unknown): boolean {
  if (typeof value !== 'string') return false;
  const end = value.search(/[^\w+/-]|$/);
  return end % 4 !== 1 && /^={0,2}$/.test(value.slice(end));
}

const isUrl = (value: unknown) => typeof value === 'string' && parseUrl(value) !== undefined;
const base64 = { holds: isBase64, what: 'base64' };
const url = { holds: isUrl, what: 'an absolute URL' };
const contents: Record<string, { holds(value: unknown): boolean; what: string }> = {
  text: { holds: (value) => typeof value === 'string', what: 'a string' },
  file: { holds: isObject, what: 'an object' },
  raw: base64,
  bytes: base64,
  fileWithBytes: base64,
  url,
  uri: url,
  fileWithUri: url,
};

/** The one of `names` that is set and sound, or the fault. Null is a value only for `data`. */
function oneOf(json: JsonObject, names: string[], pointer: string, subject: string): string | Fault {
  const set = names.filter((name) => field(json, name) !== undefined);
  const [name = names.includes('data') && 'data' in json ? 'data' : undefined] = set;
  if (!name) return { message: `${subject} has none of ${names.join(', ')}.`, pointer };
  if (set.length > 1) {
    return {
      message: `${subject} has ${set.join(' and ')} at once.`,
      pointer,
      fix: 'Leave out the unused ones.',
    };
  }
  const content = contents[name];
  if (!content || content.holds(field(json, name))) return name;
  return { message: `${subject}'s ${name} is not ${content.what}.`, pointer: `${pointer}/${name}` };
}

function judgePart({ kind, json, pointer, shape }: Node): Verdict {
  if (kind !== 'part') return undefined;
  const name = oneOf(
    json,
    shape === '1.0' ? ['text', 'raw', 'url', 'data'] : ['text', 'file', 'data'],
    pointer,
    'A part',
  );
  if (typeof name !== 'string') return name;
  if (shape === '1.0') return pass;
  const tag = shape === '0.1' ? 'type' : 'kind';
  if (!isProto(shape) && json[tag] !== name)
    return { message: `A ${name} part lacks "${tag}": "${name}".`, pointer };
  if (name === 'data' && !isObject(json.data)) {
    return { message: "Before 1.0, a part's data must be an object.", pointer: `${pointer}/data` };
  }
  if (!isObject(json.file)) return pass;
  const source = oneOf(
    json.file,
    isProto(shape) ? ['fileWithBytes', 'fileWithUri'] : ['bytes', 'uri'],
    `${pointer}/file`,
    'A file',
  );
  return typeof source === 'string' ? pass : source;
}

export const partContent: ReplyRule = {
  id: 'part-content',
  level: 'error',
  spec: '§4.1.6',
  versions: allVersions,
  summary: 'A part has one kind of content, and its base64 or URL parses.',
  needs: 'a result has a part',
  watch: () => ({ node: judgePart }),
};

const isoTime = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)?$/;

export const timestamp: ReplyRule = {
  id: 'timestamp',
  level: 'error',
  spec: '§5.6.1',
  versions: allVersions,
  summary: 'Timestamps are ISO 8601, and on 1.0 they end in `Z`.',
  needs: 'a status has a timestamp',
  watch: () => ({
    node({ kind, json: { timestamp: time }, pointer, shape }) {
      if (kind !== 'status' || time === undefined || time === null) return undefined;
      const place = { pointer: `${pointer}/timestamp`, fix: 'Write it in UTC, as 2025-10-28T10:30:00.000Z.' };
      if (typeof time !== 'string' || !isoTime.test(time) || Number.isNaN(Date.parse(time))) {
        return { message: 'A timestamp is not ISO 8601.', ...place };
      }
      return shape === '1.0' && !time.endsWith('Z')
        ? { message: 'A timestamp does not end in Z.', ...place }
        : pass;
    },
  }),
};

export const agentMessage: ReplyRule = {
  id: 'agent-message',
  level: 'error',
  spec: '§4.1.4, §3.4.1',
  versions: only10,
  summary: "The agent's messages have the agent role, and a direct reply has `contextId`.",
  needs: 'the agent replies with a message, or a status has one',
  watch: () => ({
    node({ kind, json, pointer, parent, shape }) {
      if (kind !== 'message' || parent === 'task' || shape !== '1.0') return undefined;
      const faults: Fault[] = [];
      if (json.role === 'ROLE_USER') {
        const message = 'A message from the agent has the user role.';
        faults.push({ message, pointer: `${pointer}/role`, fix: 'Write ROLE_AGENT.' });
      }
      if (!parent && !field(json, 'contextId')) {
        faults.push({ message: 'The reply has no contextId, so the conversation cannot go on.', pointer });
      }
      return faults;
    },
  }),
};

export const fileEncodedTwice: ReplyRule = {
  id: 'file-encoded-twice',
  level: 'warning',
  spec: '0.3 a2a.proto',
  versions: ['0.3'],
  summary: "On HTTP+JSON and gRPC, a file's bytes are not themselves base64 text.",
  needs: 'a result on those bindings has the bytes of a file',
  watch: () => ({
    node({ kind, json, pointer }) {
      const bytes = asObject(json.file)?.fileWithBytes;
      if (kind !== 'part' || typeof bytes !== 'string' || !isBase64(bytes)) return undefined;
      const start = atob(standardBase64(bytes.slice(0, 4096)).replaceAll('=', ''));
      // A hex digest or a long word is in the alphabet too, but has one letter case.
      const isEncoded =
        /^[A-Za-z\d+/]{16,}={0,2}$/.test(start) && start.length % 4 === 0 && /[a-z].*[A-Z]/.test(start);
      if (!isEncoded) return pass;
      return {
        message: "The file's bytes are themselves base64 text, so it was probably encoded twice.",
        pointer: `${pointer}/file/fileWithBytes`,
        fix: 'Put the raw bytes in file_with_bytes. Until then, call the agent on JSON-RPC.',
      };
    },
  }),
};
