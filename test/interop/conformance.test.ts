/** Full runs on the official SDKs' servers. Each failure is either a true one, listed here, or our bug. */
import { execFile, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '../support/cli';
import { pythonAgents, startProgram, startPythonAgent } from './python';

/** The sentences of the specification that the failures below break. */
const spec = {
  validate: '§3.3.2: "Servers MUST validate all input parameters before processing"',
  validate03:
    '0.3§10.2: "Servers MUST rigorously validate all RPC parameters and the content/structure of data in Message and Artifact parts"',
  invalidRequest: '§9.5: -32600 is for "The JSON sent is not a valid Request object"',
  invalidParams: '§9.5: -32602 is for "The method parameters are invalid"',
  mediaType:
    '§3.1.1: ContentTypeNotSupportedError when "A Media Type provided in the request\'s message parts is not supported by the agent"',
  mediaType03: '0.3§8.2: -32005 is for a media type in the parts that the agent does not support',
  patch: '§3.6: patch numbers "MUST not be considered when clients and servers negotiate protocol versions"',
  unknownVersion:
    '§3.6.2: "If the version is not supported by the interface, agents MUST return a VersionNotSupportedError"',
  emptyVersion: '§3.6.2: "Agents MUST interpret empty value as 0.3 version"',
  semantics: '§3.6.2: "Agents MUST process requests using the semantics of the requested A2A-Version"',
  notFound: '§3.3.2: "Servers MUST return a not found error when a requested resource does not exist"',
  terminal: '§3.1.1: UnsupportedOperationError for "Messages sent to Tasks that are in a terminal state"',
  required: '§5.7: a required field, here `tasks`, "MUST be present and set"',
  result: 'JSON-RPC 2.0 §5 and 0.3§6.11.2: `result` "is REQUIRED on success"',
  coverage03:
    '0.3§3.2.2, §3.2.3: a transport "MUST provide all methods with functionally equivalent behavior to other supported transports"',
  resume03: '0.3§7.9: "The purpose is to resume receiving subsequent updates"',
  status03: '0.3§3.2.3: "MUST use appropriate HTTP status codes … that correspond to A2A error types"',
};

const on = (version, ...bindings) => bindings.map((binding) => `${binding} ${version}`);
const [rpc, rest, grpc] = ['JSON-RPC', 'HTTP+JSON', 'gRPC'];
const all = (version) => on(version, rpc, rest, grpc);

/** Rule, interfaces, what the findings say, and the sentence that makes it a true failure. */
const python10 = [
  ['list-bad-params', on('1.0', rpc, rest), /An unknown state gave a result/, spec.validate],
  ['send-invalid', all('1.0'), /an empty part gave a task/, spec.validate],
  ['send-media-type', all('1.0'), /gave a task/, spec.mediaType],
  ['version-negotiation', on('1.0', grpc), /99\.0 gave task-not-found/, spec.unknownVersion],
];

const trueFailures = {
  js: [
    ['list-bad-params', on('1.0', rpc, grpc), /history length of -1 gave a result/, spec.validate],
    ['rpc-bad-request', on('1.0', rpc), /"1\.0" gave invalid-params/, spec.invalidRequest],
    ['rpc-bad-request', on('1.0', rpc), /id that is an object gave task-not-found/, spec.validate],
    [
      'send-invalid',
      all('1.0'),
      /(no parts|no role|an empty part|a number for its parts) gave a task/,
      spec.validate,
    ],
    ['send-media-type', all('1.0'), /gave a task/, spec.mediaType],
    ['version-negotiation', all('1.0'), /1\.0\.7 gave version-not-supported/, spec.patch],
  ],
  go: [
    ['list-bad-params', all('1.0'), /(history length of -1|unknown state) gave a result/, spec.validate],
    ['list-bad-params', on('1.0', rpc), /gave (parse-error|invalid-request)/, spec.invalidParams],
    ['push-config', all('1.0'), /deleted config gave internal-error/, spec.notFound],
    ['result-shape', on('1.0', rpc, rest), /not an object with a list of tasks/, spec.required],
    ['rpc-envelope', on('1.0', rpc), /neither result nor error/, spec.result],
    ['send-invalid', on('1.0', rpc), /an empty part gave parse-error/, spec.invalidParams],
    ['send-media-type', all('1.0'), /gave a task/, spec.mediaType],
    ['terminal-refuses', all('1.0'), /message to a finished task gave invalid-params/, spec.terminal],
    ['version-negotiation', all('1.0'), /99\.0 gave task-not-found/, spec.unknownVersion],
    ['version-negotiation', on('1.0', rpc, rest), /empty A2A-Version was served/, spec.emptyVersion],
  ],
  'a2a-sdk 1.4.1': python10,
  'a2a-sdk 1.4.1 with 0.3 compatibility': [
    ...python10,
    ['push-payload', all('0.3'), /written as 1\.0/, spec.semantics],
    ['send-invalid', on('0.3', rest, grpc), /gave (HTTP 500|gRPC status UNKNOWN)/, spec.validate03],
    ['send-media-type', all('0.3'), /gave a task/, spec.mediaType03],
  ],
  'a2a-sdk 0.3.26': [
    ['iface-answers', on('0.3', rest, grpc), /no method or path to .*delete a push config/, spec.coverage03],
    ['push-config', on('0.3', rest), /Listing configs gave HTTP 500/, spec.coverage03],
    ['rpc-bad-request', on('0.3', rest), /gave HTTP 500, not 400/, spec.status03],
    ['rpc-envelope', on('0.3', rpc), /neither result nor error/, spec.result],
    ['send-invalid', on('0.3', rest, grpc), /gave (a task|HTTP 500|gRPC status UNKNOWN)/, spec.validate03],
    ['send-media-type', all('0.3'), /gave a task/, spec.mediaType03],
    // A cancel closes the task's subscriptions without telling them of it.
    ['stream-cut-short', all('0.3'), /closed while the task was working/, spec.resume03],
    ['subscribe-live', all('0.3'), /ended before its task did/, spec.resume03],
    ['task-not-found', on('0.3', rest), /gave HTTP 500|subscribe to a task broke off/, spec.status03],
  ],
};

async function expectOnlyTrueFailures(agent, expected) {
  onTestFinished(agent.close);
  const prompts = ['--prompt', 'Hello', '--long-prompt', 'work', '--input-prompt', 'book'];
  const { json } = await runCli(['check', agent.url, '--allow-tasks', ...prompts, '--json']);
  const [{ findings, checks }] = json.results;
  const faults = findings.filter(({ level }) => level !== 'info');
  const explains = ([rule, subjects, says], finding) =>
    rule === finding.rule && subjects.includes(finding.subject) && says.test(finding.message);

  const falseAlarms = faults.filter((finding) => !expected.some((each) => explains(each, finding)));
  expect(falseAlarms.map(({ rule, subject, message }) => `${rule} on ${subject}: ${message}`)).toEqual([]);
  for (const each of expected) {
    const [rule, subjects, , sentence] = each;
    const found = new Set(faults.filter((finding) => explains(each, finding)).map(({ subject }) => subject));
    expect(found, `${rule}, by ${sentence}`).toEqual(new Set(subjects));
  }
  const passed = checks.filter(({ outcome }) => outcome === 'pass').map(({ rule }) => rule);
  expect(passed).toEqual(
    expect.arrayContaining([
      'send-basic',
      'stream-basic',
      'multi-turn',
      'cancel-running',
      'push-delivery',
      'bindings-agree',
    ]),
  );
}

test('the JS SDK as it ships fails only what it truly breaks', async () => {
  const agent = await startProgram(process.execPath, [join(import.meta.dirname, 'js/agent.js')]);
  await expectOnlyTrueFailures(agent, trueFailures.js);
});

test('the Go SDK as it ships fails only what it truly breaks', { timeout: 900_000 }, async ({ skip }) => {
  skip(spawnSync('go', ['version']).status !== 0, 'Go is not installed.');
  const program = join(
    import.meta.dirname,
    `../../.cache/go-agent${process.platform === 'win32' ? '.exe' : ''}`,
  );
  await promisify(execFile)('go', ['build', '-buildvcs=false', '-o', program, '.'], {
    cwd: join(import.meta.dirname, 'go'),
  });
  await expectOnlyTrueFailures(await startProgram(program), trueFailures.go);
});

test.for(pythonAgents)(
  '$name as it ships fails only what it truly breaks',
  { timeout: 900_000 },
  async (agent) => {
    await expectOnlyTrueFailures(await startPythonAgent(agent), trueFailures[agent.name]);
  },
);
