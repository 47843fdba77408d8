import type { Version } from '#shared/a2a/protocol';
import { toPointer } from '#shared/card/pointer';
import type { Finding } from '#shared/finding';
import { excerpt } from '#shared/format';
import { asArray, asObject, asString, isObject, type JsonObject } from '#shared/json';
import { gatewaySendFault } from '../gateway';
import type { Call } from '../stage';

/** How one payload shape writes a message. */
interface Shape {
  name: string;
  role: string;
  partsKey: 'parts' | 'content';
  tag?: 'kind' | 'type';
  textPart: string;
}

function shapeOf({ binding }: Call, version: Version): Shape {
  const name = `A2A ${version}`;
  const proto = { role: 'ROLE_USER', textPart: '{"text": …}' };
  if (version === '1.0') return { name, partsKey: 'parts', ...proto };
  if (binding !== 'jsonrpc') return { name: `${name} on this binding`, partsKey: 'content', ...proto };
  const tag = version === '0.1' ? 'type' : 'kind';
  return { name, role: 'user', partsKey: 'parts', tag, textPart: `{"${tag}": "text", "text": …}` };
}

/** Its `pointer` starts at the params. */
type Fault = Pick<Finding, 'rule' | 'message' | 'pointer' | 'fix'> & Partial<Finding>;

function* messageFaults(message: JsonObject, shape: Shape, version: Version): Generator<Fault> {
  if (version !== '0.1' && !asString(message.messageId)) {
    const fix = 'Give each message a new id, such as a UUID.';
    yield { rule: 'request-message-id', message: 'The message has no messageId.', pointer: '/message', fix };
  }
  if (message.role !== shape.role && !(shape.role === 'ROLE_USER' && message.role === 1)) {
    const role = asString(message.role);
    const said = role ? `The message has the role "${excerpt(role, 40)}".` : 'The message has no role.';
    yield {
      rule: 'request-role',
      message: said,
      pointer: '/message/role',
      fix: `${shape.name} writes "${shape.role}".`,
    };
  }
  const { partsKey, tag } = shape;
  const otherKey = partsKey === 'parts' ? 'content' : 'parts';
  const parts = asArray(message[partsKey]);
  if (parts.length === 0 && message[otherKey]) {
    const fix = `${shape.name} has them in "${partsKey}".`;
    yield {
      rule: 'request-dialect',
      message: `The parts are in "${otherKey}".`,
      pointer: `/message/${otherKey}`,
      fix,
    };
  } else if (parts.length === 0) {
    yield {
      rule: 'request-parts',
      message: 'The message has no parts.',
      pointer: '/message',
      fix: `Add one, such as ${shape.textPart}.`,
    };
  }
  const tagOf = (part: unknown) => [tag, 'kind', 'type'].find((key) => key && isObject(part) && key in part);
  const index = parts.findIndex((part) => tagOf(part) !== tag);
  if (index >= 0) {
    const found = tagOf(parts[index]);
    yield {
      rule: 'request-dialect',
      // An unknown field is ignored, but a missing one is not.
      level: tag ? 'error' : 'warning',
      message: found ? `A part is tagged with "${found}", as in another version.` : `A part has no "${tag}".`,
      pointer: `/message/${partsKey}/${index}`,
      fix: `${shape.name} writes ${shape.textPart}.`,
    };
  }
}

function* fieldFaults(params: JsonObject, version: Version): Generator<Fault> {
  const [own, foreign] =
    version === '1.0' ? ['returnImmediately', 'blocking'] : ['blocking', 'returnImmediately'];
  if (foreign in (asObject(params.configuration) ?? {})) {
    yield {
      rule: 'request-dialect',
      level: 'warning',
      message: `A2A ${version} ignores "${foreign}".`,
      pointer: `/configuration/${foreign}`,
      fix: `Use "${own}", which means the opposite.`,
      spec: '§3.2.2',
    };
  }
  for (const owner of ['message', 'configuration']) {
    const key = Object.keys(asObject(params[owner]) ?? {}).find((each) =>
      /^[a-z]{1,20}(_[a-z]{1,20}){1,4}$/.test(each),
    );
    if (!key) continue;
    const camelCase = key.replace(/_(.)/g, (_match, letter) => letter.toUpperCase());
    const pointer = toPointer([owner, key]);
    yield {
      rule: 'request-names',
      message: `"${key}" is in snake_case.`,
      pointer,
      fix: `Write "${camelCase}".`,
      spec: '§5.5',
    };
  }
}

export function judgeSend(call: Call, version: Version): Finding[] {
  const params = call.params ?? {};
  const faults: Fault[] = isObject(params.message)
    ? [...messageFaults(params.message, shapeOf(call, version), version), ...fieldFaults(params, version)]
    : [
        {
          rule: 'request-parts',
          message: 'The request has no message.',
          pointer: '',
          fix: 'Put it under "message".',
        },
      ];
  const root = call.binding === 'jsonrpc' ? '/params' : '';
  return faults.map((fault) => ({ level: 'error', spec: '§4.1.4', ...fault, pointer: root + fault.pointer }));
}

export function judgeGatewaySend({ params = {} }: Call): Finding[] {
  const message = gatewaySendFault(params);
  const fix = 'A gateway takes {"targetAgentId": …, "input": …}.';
  return message ? [{ rule: 'request-dialect', level: 'error', message, pointer: '/params', fix }] : [];
}
