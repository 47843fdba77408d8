import { isSettled, isTerminal, type Part } from '#shared/a2a/model';
import type { Operation } from '#shared/a2a/operation';
import { allVersions, only10, since02 } from '#shared/a2a/rules/rule';
import { isAccepted } from '#shared/a2a/rules/tasks';
import { formatDuration } from '#shared/format';
import { asObject, type JsonObject } from '#shared/json';
import type { Answer } from './answer';
import { plainRead } from './gate';
import { skip } from './ledger';
import type { Request } from './link';
import type { Probe } from './probe';
import { firstStream } from './streams';
import type { Trial } from './trial';
import { firstResult, firstSend, send, start, stream, taskIdOf, tooQuick, unknownId, waiting } from './work';

function withMessage(fields: JsonObject): Request {
  return { params: (params) => ({ ...params, message: { ...asObject(params.message), ...fields } }) };
}

export const capabilityOff: Probe = {
  id: 'capability-off',
  level: 'error',
  spec: '§3.3.4; 0.3§8.2',
  versions: allVersions,
  effect: 'may',
  summary:
    'Streaming, push and the extended card each give their own error when the card does not declare them.',
  async run(trial) {
    const { streaming, pushNotifications, extendedAgentCard } = trial.card.capabilities;
    const judge = (what: string, answer: Answer, reason: string) => {
      // Only 1.0 says which error it must be.
      if (trial.isCurrent) trial.expectError(answer, what, [reason]);
      else trial.expect(!answer.ok, `${what} gave ${answer.outcome}, not an error.`, answer, 'warning');
    };
    const refused = (what: string, operation: Operation, reason: string) => async () =>
      judge(what, await trial.call(operation), reason);
    const parts = [];
    if (!streaming)
      parts.push(refused('Undeclared streaming', stream(trial.prompts.usual), 'UNSUPPORTED_OPERATION'));
    // Before 1.0 the same call on the other bindings may give the public card.
    if (
      !extendedAgentCard &&
      (trial.isCurrent || (trial.endpoint.version === '0.3' && trial.endpoint.binding === 'jsonrpc'))
    )
      parts.push(refused('The undeclared extended card', { name: 'extendedCard' }, 'UNSUPPORTED_OPERATION'));
    if (!pushNotifications) {
      parts.push(async () => {
        const { reader, reply } = await trial.use(firstSend);
        const own = reader.event?.kind === 'message' ? undefined : reply.taskId;
        const taskId = own ?? unknownId();
        const answer = await trial.call(
          trial.has('listPush') ? { name: 'listPush', taskId } : { name: 'getPush', taskId, configId: '' },
        );
        // Only with a task that exists is task-not-found no right answer.
        if (!own && answer.reason !== 'PUSH_NOTIFICATION_NOT_SUPPORTED' && answer.is('TASK_NOT_FOUND'))
          skip('Push was not tried, since the agent made no task to ask about.');
        judge('Reading undeclared push configs', answer, 'PUSH_NOTIFICATION_NOT_SUPPORTED');
      });
    }
    if (parts.length === 0) skip('The card declares every capability that this interface can refuse.');
    await trial.parts(...parts);
  },
};

export const extensionRequired: Probe = {
  id: 'extension-required',
  level: 'error',
  spec: '§3.3.4, §4.6.3',
  versions: only10,
  effect: 'may',
  summary: 'A message without a required extension is refused. Refusing an unknown extension is a warning.',
  async run(trial) {
    await trial.use(firstSend);
    const required = trial.link.requiredExtensions;
    const asking = (uris: string[]) =>
      trial.call(send(trial.prompts.usual), { headers: [['A2A-Extensions', uris.join(',')]] });
    const unknown = await asking([...required, 'urn:a2a-loupe:no-such-extension:v1']);
    trial.expect(
      unknown.ok,
      `An unknown extension gave ${unknown.outcome}, and was not ignored.`,
      unknown,
      'warning',
    );
    if (required.length === 0)
      skip('The card requires no extension. An unknown one is ignored, as it should be.');
    trial.expectError(await asking([]), 'Leaving out a required extension', ['EXTENSION_SUPPORT_REQUIRED']);
  },
};

function invalidMessages({ endpoint: { binding, version } }: Trial): [what: string, fields: JsonObject][] {
  const parts = version === '0.3' && binding !== 'jsonrpc' ? 'content' : 'parts';
  const cases: [string, JsonObject][] = [
    // Only 1.0 says that a required list is never empty.
    ['no parts', { [parts]: version === '1.0' ? [] : undefined }],
    ['no role', { role: undefined }],
  ];
  // Our encoder for gRPC 0.3 gives every part some content.
  if (version === '1.0' || binding !== 'grpc') cases.push(['an empty part', { [parts]: [{}] }]);
  if (version !== '0.1') cases.push(['no id', { messageId: undefined }]);
  if (binding !== 'grpc') cases.push(['a number for its parts', { [parts]: 7 }]);
  return cases;
}

export const sendInvalid: Probe = {
  id: 'send-invalid',
  level: 'error',
  spec: '§3.3.2, §5.7',
  versions: allVersions,
  effect: 'may',
  summary:
    'A message with no parts, role or id, a wrong type or an empty part is refused as invalid. Another error is a warning, as is taking it on the 0.3 proto.',
  async run(trial) {
    await trial.use(firstSend);
    // The 0.3 proto marks none of a message's fields as required.
    const isStrict = trial.isCurrent || trial.endpoint.binding === 'jsonrpc';
    await trial.each(invalidMessages(trial), async ([what, fields]) => {
      const odd = `A message with ${what}`;
      const answer = await trial.call(send(trial.prompts.usual), { ...withMessage(fields), odd });
      const isTaken = answer.ok && answer.state !== 'rejected';
      const level = isTaken && isStrict ? 'error' : 'warning';
      trial.expectError(answer, odd, ['INVALID_PARAMS', 'INVALID_REQUEST'], level);
    });
  },
};

const file = (mediaType: string, name: string, base64: string): Part => ({
  kind: 'file',
  mediaType,
  name,
  base64,
});

export const sendMediaType: Probe = {
  id: 'send-media-type',
  level: 'error',
  spec: '§3.1.1',
  versions: since02,
  effect: 'may',
  summary:
    'A media type that the card does not list gives content-type-not-supported. Taking it is a warning.',
  async run(trial) {
    const { inputModes, skills } = trial.card;
    const modes = [...inputModes, ...skills.flatMap((skill) => skill.inputModes)];
    const mediaType =
      ['application/x-a2a-loupe', 'model/x-a2a-loupe'].find((type) => !isAccepted(type, modes)) ??
      skip('The card accepts every media type.');
    await trial.use(firstSend);
    const answer = await trial.call(send('', { parts: [file(mediaType, 'probe.bin', 'AAEC')] }));
    const level = answer.ok ? 'warning' : 'error';
    trial.expectError(
      answer,
      'A media type that the card does not list',
      ['CONTENT_TYPE_NOT_SUPPORTED'],
      level,
    );
  },
};

export const sendUnknownTask: Probe = {
  id: 'send-unknown-task',
  level: 'error',
  spec: '§3.4.2',
  versions: only10,
  effect: 'may',
  summary: 'A message to an invented `taskId` gives task-not-found.',
  async run(trial) {
    await trial.use(firstSend);
    const answer = await trial.call(send(trial.prompts.usual, { taskId: unknownId() }));
    trial.expectError(answer, 'A message to a task that does not exist', ['TASK_NOT_FOUND']);
  },
};

const onePixel =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const sampleFiles = [
  file('image/png', 'pixel.png', onePixel),
  file('text/csv', 'table.csv', btoa('a,b\n1,2\n')),
  file('application/octet-stream', 'bytes.bin', 'AAEC'),
];

/** One file and one data part, where the card takes them. */
function attachments({ card: { inputModes } }: Trial): Part[] {
  const sample = sampleFiles.find(({ mediaType = '' }) => isAccepted(mediaType, inputModes));
  const data: Part = { kind: 'data', data: { probe: true } };
  return [...(sample ? [sample] : []), ...(isAccepted('application/json', inputModes) ? [data] : [])];
}

export const sendBasic: Probe = {
  id: 'send-basic',
  level: 'error',
  spec: '§3.1.1',
  versions: allVersions,
  effect: 'task',
  summary: 'Text gets a task or a message, as do file, data and mixed parts where the card accepts them.',
  async run(trial) {
    const first = await trial.use(firstSend);
    trial.expect(first.state !== undefined, 'A text message gave neither a task nor a message.', first);
    const text: Part = { kind: 'text', text: trial.prompts.usual };
    const others = attachments(trial);
    const taken = (what: string, parts: Part[]) => async () => {
      const answer = await trial.call(send('', { parts }));
      // It may want other content than ours, which is not the same as refusing the kind.
      if (answer.reason === 'INVALID_PARAMS') skip(`The agent found our sample of ${what} invalid.`);
      trial.expect(
        answer.ok,
        `A message of ${what}, which the card accepts, gave ${answer.outcome}.`,
        answer,
      );
    };
    await trial.parts(
      async () => {
        const end = await trial.use(firstResult);
        const note = `The prompt's task ended as ${end.state}. That breaks no rule, but another prompt would test more.`;
        trial.expect(end.state !== 'failed' && end.state !== 'rejected', note, end, 'info');
        await trial.succeed('A send that waits', send(text.text, {}, waiting));
      },
      ...others.map((part) => taken(part.kind === 'file' ? `one ${part.mediaType} file` : 'data', [part])),
      ...(others.length > 0 ? [taken('mixed parts', [text, ...others])] : []),
    );
  },
};

export const sendEdgeInput: Probe = {
  id: 'send-edge-input',
  level: 'info',
  spec: 'advice',
  versions: allVersions,
  effect: 'task',
  summary: 'Unicode, 16 KiB of text, null optionals and `referenceTaskIds` are handled, all sent at once.',
  async run(trial) {
    const { taskId } = (await trial.use(firstSend)).reply;
    const { usual } = trial.prompts;
    const cases: [what: string, operation: Operation, request?: Request][] = [
      ['Text beyond ASCII', send(`${usual} é 你好 مرحبا 🙂`)],
      // Padding costs a language model few tokens, and asks nothing more of it.
      ['Long text', send(usual.padEnd(16_384))],
    ];
    if (trial.endpoint.binding !== 'grpc')
      cases.push(['A null for an optional field', send(usual), withMessage({ metadata: null })]);
    if (taskId) cases.push(['A reference to an earlier task', send(usual, { referenceTaskIds: [taskId] })]);
    await trial.each(cases, async ([what, operation, request]) => {
      const answer = await trial.call(operation, request);
      trial.expect(answer.ok, `${what} gave ${answer.outcome}.`, answer);
    });
  },
};

/** A quicker answer may be finished simply because the work is. */
const noticeableWaitMs = 1000;

export const sendImmediate: Probe = {
  id: 'send-immediate',
  level: 'error',
  spec: '§3.2.2',
  versions: only10,
  effect: 'task',
  summary:
    '`returnImmediately` does not wait, and polling reaches the end. A wait is a warning unless a stream shows that the task existed earlier.',
  async run(trial) {
    const first = await trial.use(firstSend);
    taskIdOf(first);
    const { usual, long } = trial.prompts;
    const sent = isSettled(first.state) && long !== usual ? await start(trial, send(long)) : first;
    if (!isSettled(sent.state)) {
      const end = await trial.use(firstResult);
      return void trial.expect(isSettled(end.state), 'Polling did not reach the end of the task.', end);
    }
    const limit = Math.max(noticeableWaitMs, 5 * (await trial.use(plainRead)).ms);
    const hasWaited = ({ ms, state }: Answer) => ms >= limit && isTerminal(state);
    // One slow answer may be a stall on either side, so it takes two.
    if (!hasWaited(sent) || !hasWaited(await start(trial, send(long)))) skip(tooQuick);
    // The agent may do all of its work before it makes a task, which only a stream can show.
    const streamed = trial.card.capabilities.streaming ? await trial.use(firstStream) : undefined;
    const level = (streamed?.workedMs ?? 0) > sent.ms / 2 ? 'error' : 'warning';
    const message = `A send with returnImmediately took over ${formatDuration(noticeableWaitMs)}, and came back finished.`;
    trial.expect(false, message, sent, level);
  },
};

export const contextKept: Probe = {
  id: 'context-kept',
  level: 'error',
  spec: '§3.4.1',
  versions: only10,
  effect: 'task',
  summary:
    'A context that the client supplies is kept or refused, never replaced. An internal error is a warning.',
  async run(trial) {
    await trial.use(firstSend);
    const contextId = unknownId();
    const answer = await trial.call(send(trial.prompts.usual, { contextId }), { odd: 'A supplied context' });
    const given = answer.reader.event?.contextId;
    if (answer.ok && !given) skip('The reply names no context.');
    const crashed = `A supplied context gave ${answer.outcome}, which does not tell the client what to change.`;
    if (answer.ok) trial.expect(given === contextId, 'The supplied context was replaced by another.', answer);
    else trial.expect(answer.isRefusal, crashed, answer, 'warning');
  },
};
