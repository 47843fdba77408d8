import { isUnknownMethod } from '#main/a2a/verdict';
import { type Operation, operationTraits } from '#shared/a2a/operation';
import { protocolLabel } from '#shared/a2a/protocol';
import { allVersions } from '#shared/a2a/rules/rule';
import { formatDuration } from '#shared/format';
import type { Answer } from './answer';
import { noSuchMethod } from './envelope';
import { halt, skip } from './ledger';
import type { Request } from './link';
import type { Probe } from './probe';
import type { Fixture, Trial } from './trial';
import { unknownId } from './work';

/** The simplest read there is. How the interface answers it is what other answers are compared with. */
export const plainRead: Fixture<Answer> = {
  owner: 'iface-answers',
  make: (trial) => trial.attempt({ name: 'get', taskId: unknownId() }, { unjudged: true }),
};

const noSuchPath: Request = {
  wire: (call) => ({ ...call, url: call.url.replace(/\/tasks\/(?=[^/]*$)/, '/a2a-loupe/') }),
};

/** What a server says of a path or a method that it does not have. */
const strayCall: Fixture<Answer> = {
  owner: 'iface-answers',
  // A gateway may refuse an unknown path as forbidden, which says nothing of the credentials.
  make: (trial) =>
    trial.attempt(
      { name: 'get', taskId: unknownId() },
      { ...(trial.endpoint.binding === 'jsonrpc' ? noSuchMethod : noSuchPath), unjudged: true },
    ),
};

function wordsOf({ reader }: Answer): string {
  const text = reader.error?.message ?? reader.unusable?.text ?? '';
  return text.slice(0, 2000).replace(/\S*\/\S*|\b(GET|POST|DELETE)\b/g, '');
}

async function isLikeStrayCall(trial: Trial, answer: Answer): Promise<boolean> {
  const stray = await trial.use(strayCall);
  return stray.outcome === answer.outcome && wordsOf(stray) === wordsOf(answer);
}

/** Whether the server has no such method or path, as opposed to no such task. */
export async function isUnrouted(trial: Trial, answer: Answer): Promise<boolean> {
  const { status, reason } = answer;
  if (reason === 'METHOD_NOT_FOUND' || reason === 'VERSION_NOT_SUPPORTED') return true;
  if (trial.endpoint.binding === 'grpc' || answer.ok) return false;
  if (trial.endpoint.binding === 'jsonrpc') return !answer.reader.error?.code || isUnknownMethod(reason);
  if (reason) return false;
  if (status === 405 || status === 501) return true;
  if (status !== 404 && answer.problem?.code === 'bad-reply') return true;
  // Not only a 404: a proxy with no route, or a TLS port spoken to in clear, refuses everything alike.
  return isLikeStrayCall(trial, answer);
}

/** Each operation that the card promises and that can be tried without making anything. */
function readsOfUnknownTask(trial: Trial): Operation[] {
  const taskId = unknownId();
  const configId = unknownId();
  const { streaming, pushNotifications } = trial.card.capabilities;
  const operations: Operation[] = [
    { name: 'get', taskId },
    { name: 'cancel', taskId },
  ];
  if (streaming) operations.push({ name: 'subscribe', taskId });
  if (pushNotifications) {
    operations.push({ name: 'getPush', taskId, configId });
    // These two came late in 0.2.
    if (trial.endpoint.version !== '0.2')
      operations.push({ name: 'listPush', taskId }, { name: 'deletePush', taskId, configId });
  }
  return operations.filter(({ name }) => trial.has(name));
}

/** A lax agent may hold a stream open for a task that does not exist. */
export const unknownTaskAnswers: Fixture<Answer[]> = {
  owner: 'iface-answers',
  make: (trial) =>
    Promise.all(readsOfUnknownTask(trial).map((operation) => trial.attempt(operation, { unjudged: true }))),
};

/** Why nothing else can be learnt of an interface. */
export type Blockage = 'unreachable' | 'credentials';

export async function blockageOf(trial: Trial): Promise<Blockage | undefined> {
  const read = await trial.use(plainRead);
  if (read.refusesCaller) return 'credentials';
  if (!read.arrived || [429, 502, 503, 504].includes(read.status ?? 0)) return 'unreachable';
  if (/status UNAVAILABLE/.test(read.problem?.message ?? '')) return 'unreachable';
  if (!(await isUnrouted(trial, read))) return undefined;
  if (read.reason === 'VERSION_NOT_SUPPORTED') return 'unreachable';
  // Many a hand-written agent has only the method that sends, and is still worth examining.
  const speaksRpc = trial.endpoint.binding === 'jsonrpc' && read.reader.error?.code;
  return speaksRpc && !(await otherVersionSpoken(trial)) ? undefined : 'unreachable';
}

const otherVersionRead: Fixture<Answer> = {
  owner: 'iface-answers',
  make(trial) {
    const endpoint = { ...trial.endpoint, version: trial.isCurrent ? '0.3' : '1.0' } as const;
    const target = { ...trial.link.target, endpoint };
    return trial.attempt({ name: 'get', taskId: unknownId() }, { target, unjudged: true });
  },
};

async function otherVersionSpoken(trial: Trial): Promise<string | undefined> {
  if (trial.endpoint.binding !== 'jsonrpc') return undefined;
  const { reason, reader } = await trial.use(otherVersionRead);
  return reason === 'TASK_NOT_FOUND' ? reader.call.endpoint.version : undefined;
}

export function silenceOf({ link }: Trial, { problem }: Answer): string {
  const notices = link.target.notices.map(({ message }) => message);
  const trickled = `No whole answer came in ${formatDuration(link.terms.readMs)}.`;
  return [problem?.code === 'cancelled' ? trickled : problem?.message, ...notices].join(' ');
}

async function explain(trial: Trial, blockage: Blockage): Promise<never> {
  const read = await trial.use(plainRead);
  if (blockage === 'credentials') {
    trial.applyRules(read);
    const sent = trial.link.target.credentials?.names?.length;
    halt(
      `The agent ${sent ? 'refuses the credentials that were given' : 'wants credentials, and none were given'}.`,
      {
        exchangeId: read.exchangeId,
        fix: "Set them in the agent's Auth tab, or with --auth SCHEME=env:VARIABLE.",
      },
    );
  }
  if (!read.arrived) halt(silenceOf(trial, read), read);
  const other = await otherVersionSpoken(trial);
  const label = protocolLabel(trial.endpoint);
  halt(
    other
      ? `It answers in ${other}, though the card says ${label}.`
      : `It does not answer as ${label}: getting a task gave ${read.outcome}.`,
    read,
  );
}

export const ifaceAnswers: Probe = {
  id: 'iface-answers',
  level: 'error',
  spec: '§5.2, §5.3, §8.3',
  versions: allVersions,
  effect: 'none',
  summary: 'The interface answers the standard names and paths, in its declared binding, version and tenant.',
  async run(trial) {
    const blockage = await blockageOf(trial);
    if (blockage) await explain(trial, blockage);
    const list: Operation = { name: 'list', filter: { pageSize: 1, historyLength: 0 } };
    const [read, answers, listed] = await Promise.all([
      trial.use(plainRead),
      trial.use(unknownTaskAnswers),
      trial.has('list') ? trial.attempt(list, { unjudged: true }) : [],
    ]);
    const unrouted: Answer[] = [];
    for (const answer of answers.concat(listed)) {
      if (answer.arrived && !answer.refusesCaller && !answer.isBusy && (await isUnrouted(trial, answer)))
        unrouted.push(answer);
      else if (answer.arrived) trial.applyRules(answer);
    }
    if (!(await isUnrouted(trial, read))) trial.applyRules(read);
    const names = unrouted.map(({ reader }) => reader.call.operation.name);
    for (const name of names) trial.link.missing.add(name);
    const [first] = unrouted;
    if (first) {
      // Only now, since loading the locale's data takes longer than the calls did.
      const actions = new Intl.ListFormat('en', { type: 'disjunction' }).format(
        names.map((name) => operationTraits[name].action),
      );
      trial.expect(false, `The interface has no method or path to ${actions}.`, first);
    } else trial.confirm();
    const isMute = trial.endpoint.binding === 'jsonrpc' && !read.ok && read.reason !== 'TASK_NOT_FOUND';
    if (isMute && (await isLikeStrayCall(trial, read)))
      skip(`Getting a task gives ${read.outcome}, just as a made-up method does.`);
  },
};
