import type { WireCall } from '#main/a2a/bindings/binding';
import { type Operation, operationTraits } from '#shared/a2a/operation';
import { allVersions, only10 } from '#shared/a2a/rules/rule';
import { isObject, type JsonObject } from '#shared/json';
import type { Answer } from './answer';
import { noSuchMethod, withEnvelope, withId } from './envelope';
import { isUnrouted, plainRead, unknownTaskAnswers } from './gate';
import { skip } from './ledger';
import type { Request } from './link';
import { type Probe, since03 } from './probe';
import type { Trial } from './trial';
import { Webhook } from './webhook';
import { firstSend, send, unknownId } from './work';

/** Probes of how requests are read. Each bends a read of a task that does not exist, so none can start work. */

function read(trial: Trial, request?: Request): Promise<Answer> {
  return trial.call({ name: 'get', taskId: unknownId() }, request);
}

const cutShort = (call: WireCall): WireCall => ({
  ...call,
  body: call.body?.subarray(0, -1),
  requestId: undefined,
});

function badRpcRequests(trial: Trial): Promise<void> {
  const cases: [what: string, request: Request, reason: string][] = [
    ['Broken JSON', { wire: cutShort }, 'PARSE_ERROR'],
    [
      'A request with "jsonrpc": "1.0"',
      withEnvelope((call) => ({ ...call, jsonrpc: '1.0' })),
      'INVALID_REQUEST',
    ],
    ['An unknown method', noSuchMethod, 'METHOD_NOT_FOUND'],
    [
      'A task id that is an object',
      { params: (params) => ({ ...params, id: { is: 'no id' } }) },
      'INVALID_PARAMS',
    ],
  ];
  return trial.each(cases, async ([what, request, reason]) =>
    trial.expectError(await read(trial, { ...request, odd: what }), what, [reason]),
  );
}

async function badRestRequests(trial: Trial): Promise<void> {
  if ((await trial.use(plainRead)).status === 400) skip('A well-formed read gives HTTP 400 too.');
  const judge = async (what: string, operation: Operation, request: Request) => {
    const answer = await trial.call(operation, { ...request, odd: what });
    // Looking for the task first is as good an order as any.
    if (answer.status === 404) skip(`${what} was not looked at, since the task is unknown.`);
    trial.expect(answer.status === 400, `${what} gave HTTP ${answer.status}, not 400.`, answer);
  };
  const broken = { wire: cutShort };
  const params = (given: JsonObject) => ({ ...given, historyLength: 'many' });
  return trial.parts(
    () => judge('A history length that is no number', { name: 'get', taskId: unknownId() }, { params }),
    () => judge('Broken JSON in a cancel', { name: 'cancel', taskId: unknownId() }, broken),
    async () => {
      if (!trial.link.terms.prompts) return;
      await trial.use(firstSend);
      await judge('Broken JSON in a send', send(trial.prompts.usual), broken);
    },
  );
}

export const rpcBadRequest: Probe = {
  id: 'rpc-bad-request',
  level: 'error',
  spec: '§9.5, §3.3.2; 0.3§8.1',
  versions: allVersions,
  bindings: ['jsonrpc', 'http+json'],
  effect: 'none',
  summary:
    'Broken JSON gives -32700, a bad envelope -32600, an unknown method -32601 and bad params -32602. HTTP+JSON gives 400.',
  run: (trial) => (trial.endpoint.binding === 'jsonrpc' ? badRpcRequests(trial) : badRestRequests(trial)),
};

function isOrderly({ reader, status = 0 }: Answer): boolean {
  if (reader.error?.code) return true;
  const json = reader.result ?? reader.unusable?.json;
  return status < 300 && (Array.isArray(json) || isObject(json) || !reader.unusable);
}

export const rpcExtras: Probe = {
  id: 'rpc-extras',
  level: 'info',
  spec: 'JSON-RPC 2.0',
  versions: allVersions,
  bindings: ['jsonrpc'],
  effect: 'none',
  summary: 'A batch, a notification and a reused id, all on reads, get an orderly reply.',
  run(trial) {
    const orderly = async (what: string, change: (envelope: JsonObject) => unknown) => {
      const answer = await read(trial, { ...withEnvelope(change), odd: what, unjudged: true });
      trial.expect(isOrderly(answer), `${what} gave ${answer.outcome}, not a JSON-RPC reply.`, answer);
    };
    return trial.parts(
      () => orderly('A batch', (call) => [call, { ...call, id: unknownId() }]),
      () => orderly('A notification', (call) => ({ ...call, id: undefined })),
      async () => {
        const reused = withId(unknownId());
        const first = await read(trial, reused);
        const second = await read(trial, { ...reused, odd: 'A reused id' });
        const message = `A reused id gave ${second.outcome}, where its first use gave ${first.outcome}.`;
        trial.expect(first.outcome === second.outcome, message, second);
      },
    );
  },
};

function expectNotFound(trial: Trial, answer: Answer): void {
  const { name } = answer.reader.call.operation;
  // The older texts list no errors for the others.
  const level = trial.isCurrent || name === 'get' || name === 'cancel' ? 'error' : 'warning';
  const what = `A call to ${operationTraits[name].action}, with a task id that does not exist,`;
  trial.expectError(answer, what, ['TASK_NOT_FOUND'], level);
}

/** A lax agent keeps the config, so this needs consent as the probes that make tasks do. */
async function createPushOnUnknownTask(trial: Trial): Promise<void> {
  if (!trial.card.capabilities.pushNotifications) return;
  if (!trial.link.terms.prompts) skip('Creating a push config was not tried, since tasks were not allowed.');
  const webhook = await Webhook.open(trial);
  const operation: Operation = { name: 'createPush', taskId: unknownId(), config: webhook.config };
  expectNotFound(trial, await webhook.register(operation, 'TASK_NOT_FOUND'));
}

export const taskNotFound: Probe = {
  id: 'task-not-found',
  level: 'error',
  spec: '§3.1.3, §3.1.5–3.1.10',
  versions: allVersions,
  effect: 'none',
  summary:
    'Get, cancel, subscribe and push calls on a random id give task-not-found. Creating a push config is tried only with consent. Before 1.0, another answer to subscribe or push is a warning.',
  async run(trial) {
    await trial.each(await trial.use(unknownTaskAnswers), async (answer) => {
      const { name } = answer.reader.call.operation;
      if (trial.link.missing.has(name))
        skip(`The interface cannot ${operationTraits[name].action}: see iface-answers.`);
      await trial.judgeable(answer);
      expectNotFound(trial, answer);
    });
    await trial.parts(() => createPushOnUnknownTask(trial));
  },
};

export const versionNegotiation: Probe = {
  id: 'version-negotiation',
  level: 'error',
  spec: '§3.6',
  versions: only10,
  effect: 'none',
  summary: 'An unknown version is refused, an empty one means 0.3, and a patch number is ignored.',
  async run(trial) {
    const plain = await trial.use(plainRead);
    const asking = (version: string, request?: Request) =>
      read(trial, { headers: [['A2A-Version', version]], odd: `A2A-Version ${version}`, ...request });
    await trial.parts(
      async () => {
        const answer = await asking('99.0');
        const message = `A2A-Version 99.0 gave ${answer.outcome}, not version-not-supported.`;
        const isRefused = answer.is('VERSION_NOT_SUPPORTED') && answer.outcome !== plain.outcome;
        trial.expect(isRefused, message, answer);
      },
      async () => {
        const answer = await asking('1.0.7');
        const message = `A2A-Version 1.0.7 gave ${answer.outcome}, where 1.0 gave ${plain.outcome}.`;
        trial.expect(answer.outcome === plain.outcome, message, answer);
      },
      async () => {
        // The name of a gRPC service holds its version.
        if (trial.endpoint.binding === 'grpc') return;
        const answer = await asking('', { odd: 'An empty A2A-Version', unjudged: true });
        const isServed = answer.ok || answer.reason === 'TASK_NOT_FOUND';
        trial.expect(
          !isServed,
          'A 1.0 call with an empty A2A-Version was served, though empty means 0.3.',
          answer,
        );
      },
    );
  },
};

export const unknownField: Probe = {
  id: 'unknown-field',
  level: 'warning',
  spec: '§5.7',
  versions: only10,
  bindings: ['jsonrpc', 'http+json'],
  effect: 'none',
  summary: 'An extra field in a request is ignored.',
  async run(trial) {
    // A cancel has a body on both bindings.
    const cancel: Operation = { name: 'cancel', taskId: unknownId() };
    const params = (given: JsonObject) => ({ ...given, fieldFromTheFuture: true });
    const plain = await trial.call(cancel);
    const answer = await trial.call(cancel, { params, odd: 'An extra field' });
    const message = `A request with an extra field gave ${answer.outcome}, where it gives ${plain.outcome} without.`;
    // A call that is turned down anyway may be turned down for the field as well.
    const isUnderstood = plain.ok || plain.is('TASK_NOT_FOUND', 'TASK_NOT_CANCELABLE');
    if (!isUnderstood && answer.outcome === plain.outcome)
      skip(`The request gives ${plain.outcome} even without the extra field.`);
    trial.expect(answer.outcome === plain.outcome, message, answer);
  },
};

export const subscribeVerb: Probe = {
  id: 'subscribe-verb',
  level: 'info',
  spec: '§11.3.2',
  versions: since03,
  bindings: ['http+json'],
  effect: 'none',
  summary: 'Subscribing takes both GET, as in the proto, and POST, as in the prose.',
  async run(trial) {
    if (!trial.card.capabilities.streaming) skip('The card does not declare streaming.');
    await trial.each(['GET', 'POST'], async (method) => {
      const wire = (call: WireCall) => ({ ...call, method, otherMethod: undefined });
      const odd = `Subscribing by ${method}`;
      const answer = await trial.call({ name: 'subscribe', taskId: unknownId() }, { wire, odd });
      // A router that lacks the verb may take ":subscribe" for the end of a task's id.
      const isMisread = /:subscribe/.test(answer.reader.error?.message ?? '');
      const isRouted = !isMisread && !(await isUnrouted(trial, answer));
      trial.expect(isRouted, `Subscribing does not take ${method}, which some clients use.`, answer);
    });
  },
};
