import { codecFor } from '#shared/a2a/codecs/index';
import { extensionsHeader, type Version } from '#shared/a2a/protocol';
import type { Finding } from '#shared/finding';
import { excerpt } from '#shared/format';
import { headerValue } from '#shared/headers';
import { mockCredential } from '#shared/mock';
import { denialOf } from '../auth';
import { cardPaths } from '../card';
import { tenantFault } from '../gate';
import { contextPathOf } from '../routes';
import type { Call, Stage } from '../stage';
import { judgeGatewaySend, judgeSend } from './send-findings';

type Rule = (call: Call, stage: Stage) => Omit<Finding, 'rule'> | undefined;

function methodsOf(version: Version): string[] {
  return Object.values(codecFor({ binding: 'jsonrpc', version }).operations).map(({ method }) => method);
}

/** Whether it is written as only 1.0 is. */
function looksCurrent({ binding, method = '', path }: Call): boolean {
  if (binding === 'jsonrpc') return methodsOf('1.0').includes(method);
  return binding === 'grpc' ? path.startsWith('/lf.') : !/^\/(v1|agent)\//.test(method);
}

const path: Rule = (call, { card, behaviour }) => {
  if (call.binding || cardPaths.some((each) => call.path.endsWith(each))) return undefined;
  const contextPath = contextPathOf(behaviour.faults?.contextPath);
  const places = card.served.map((each) =>
    each.binding === 'grpc' ? `gRPC ${each.version}` : contextPath + each.path || '/',
  );
  return {
    // Clients that look for a card try several addresses.
    level: call.verb === 'GET' ? 'info' : 'error',
    message: `No interface answers ${call.verb} ${excerpt(call.path)}.`,
    fix: `The agent is at ${[...new Set(places)].join(', ')}.`,
    spec: '§8.3.2',
  };
};

const version: Rule = (call) => {
  const { requestedVersion, served } = call;
  if (!served.some((each) => each.version === '1.0')) return undefined;
  const common = { spec: '§3.6', fix: 'Send the header A2A-Version: 1.0 with every call.' };
  if (!requestedVersion && (looksCurrent(call) || !call.version)) {
    return { level: 'error', message: 'The request has no A2A-Version, which means 0.3.', ...common };
  }
  const named = excerpt(requestedVersion ?? '', 20);
  if (!call.version)
    return { level: 'error', message: `This interface does not speak A2A ${named}.`, ...common };
  if (!/^\d+\.\d+\./.test(named)) return undefined;
  return {
    level: 'warning',
    message: `The version ${named} has a patch number.`,
    spec: '§3.6',
    fix: 'Send major.minor.',
  };
};

const contentType: Rule = (call) => {
  if (!call.binding || call.binding === 'grpc' || !Number(headerValue(call.headers, 'content-length')))
    return undefined;
  const type = headerValue(call.headers, 'content-type');
  const isRpc = call.binding === 'jsonrpc';
  if ((isRpc ? /^application\/json\b/i : /^application\/(a2a\+)?json\b/i).test(type ?? '')) return undefined;
  return {
    level: 'error',
    message: type ? `The body is sent as ${excerpt(type)}.` : 'The body has no Content-Type.',
    fix: `Send Content-Type: ${isRpc || call.version !== '1.0' ? 'application/json' : 'application/a2a+json'}.`,
    spec: '§9.1, §11.1',
  };
};

const envelope: Rule = ({ malformed }) =>
  malformed ? { level: 'error', message: malformed, spec: '§9.3' } : undefined;

const dialect: Rule = (call) => {
  const { binding, method, version, served, requestedVersion } = call;
  if (!method || !version) return undefined;
  // A missing header is the one fault then, and has its own finding.
  if (!requestedVersion && looksCurrent(call) && served.some((each) => each.version === '1.0'))
    return undefined;
  if (binding === 'http+json') {
    if (version === '1.0' || !looksCurrent(call)) return undefined;
    return {
      level: 'error',
      message: `This is a path of 1.0, and the call is ${version}.`,
      fix: 'Put /v1 before it.',
      spec: '0.3§3.5.6',
    };
  }
  if (binding !== 'jsonrpc' || methodsOf(version).includes(method)) return undefined;
  for (const other of ['1.0', '0.3', '0.1'] as const) {
    const [name] =
      Object.entries(codecFor({ binding, version: other }).operations).find(
        ([, each]) => each.method === method,
      ) ?? [];
    if (!name) continue;
    const [, own] =
      Object.entries(codecFor({ binding, version }).operations).find(([each]) => each === name) ?? [];
    return {
      level: 'error',
      message: `${method} is a method of A2A ${other}, and the call is ${version}.`,
      fix: own ? `Call ${own.method}.` : `A2A ${version} has nothing like it.`,
      pointer: '/method',
      spec: '§5.3',
    };
  }
  return {
    level: 'error',
    message: `A2A has no method "${excerpt(method)}".`,
    pointer: '/method',
    spec: '§5.3',
  };
};

const tenant: Rule = (call) => {
  const message = call.malformed ? undefined : tenantFault(call);
  if (!message) return undefined;
  const isOldPath = call.binding === 'http+json' && call.tenant === 'v1';
  const fix = isOldPath
    ? 'Only 0.3 has /v1 in its paths. Leave it out.'
    : "Copy the interface's tenant, and send none if it has none.";
  return { level: 'error', message, fix, spec: '§8.3.2' };
};

const auth: Rule = (call, stage) => {
  const denial = call.binding && denialOf(stage, call);
  if (!denial) return undefined;
  const fix = stage.behaviour.anyCredential ? 'Any value will do.' : `The mock takes ${mockCredential}.`;
  return { level: 'error', message: denial.message, fix, spec: '§7.3' };
};

const capability: Rule = ({ method = '' }, { card }) => {
  const { streaming, pushNotifications } = card.model.capabilities;
  const lacksStreaming = !streaming && /stream|subscri/i.test(method);
  if (!lacksStreaming && (pushNotifications || !/pushNotification/i.test(method))) return undefined;
  return {
    level: 'warning',
    message: `The card does not declare ${lacksStreaming ? 'streaming' : 'push notifications'}.`,
    fix: 'Read the capabilities before the call.',
    spec: '§3.3.4',
  };
};

const extension: Rule = ({ headers, version, params }, { card }) => {
  if (!params?.message || !version) return undefined;
  const name = extensionsHeader(version);
  const named = (headerValue(headers, name) ?? '').split(',').map((uri) => uri.trim());
  const missing = card.model.extensions.find(({ uri, required }) => required && !named.includes(uri));
  return (
    missing && {
      level: 'error',
      message: `The card requires the extension ${excerpt(missing.uri)}.`,
      fix: `Name it in the header ${name}.`,
      spec: '§4.6.3',
    }
  );
};

const rules = {
  path,
  version,
  'content-type': contentType,
  envelope,
  dialect,
  tenant,
  auth,
  capability,
  extension,
};

/** What a client's author should know about one of its requests. */
export function judgeRequest(stage: Stage, call: Call): Finding[] {
  const general = Object.entries(rules).flatMap(([name, rule]) => {
    const finding = rule(call, stage);
    return finding ? [{ rule: `request-${name}`, ...finding }] : [];
  });
  // A call that only lacks its header is judged as the version that it was meant in.
  const meant =
    looksCurrent(call) && call.served.some((each) => each.version === '1.0') ? '1.0' : call.version;
  const isSend = /^(Send\w*Message|\/?(v1\/)?message[/:](send|stream)|tasks\/send\w*)$/.test(
    call.method ?? '',
  );
  if (isSend && call.version === 'gateway') return [...general, ...judgeGatewaySend(call)];
  return isSend && call.params ? [...general, ...judgeSend(call, meant ?? '1.0')] : general;
}
