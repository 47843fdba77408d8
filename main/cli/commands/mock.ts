import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Command, Option } from 'commander';
import type { RunningMock } from '#main/mock/running-mock';
import type { Services } from '#main/services';
import type { MockRequest, MockSettings, MockStatus } from '#shared/api/mocks';
import { mockCredential } from '#shared/mock';
import { toProblem } from '#shared/problem';
import type { MockOptions } from '../mock-definition';
import { faultHelp, withFault } from '../mock-faults';
import { collect, oneOf, port } from '../options';
import { findingLines, print, tell } from '../output';
import { needsSavedAgents, refuseMissingWorkspace } from '../saved';
import { withServices } from '../services';
import { targetHelp, withTargetOptions } from '../target';

function showRequest(request: MockRequest, { json, quiet }: MockOptions): void {
  const { status, verb, path, method, version, refusal, findings } = request;
  if (!status || quiet) return;
  if (json) {
    print(`${JSON.stringify({ request })}\n`);
    return;
  }
  const call = [verb, path, verb !== 'GRPC' && method, version && `(${version})`].filter(Boolean).join(' ');
  const notes = [...(refusal ? [`Refused: ${refusal}`] : []), ...findings.map(findingLines)];
  tell([`${status}  ${call}`, ...notes].join('\n').replaceAll('\n', '\n     '));
}

function showStart(status: MockStatus, { name, anyCredential }: MockSettings, { json }: MockOptions): void {
  print(`${json ? JSON.stringify(status) : status.url}\n`);
  for (const notice of status.notices) tell(`warning: ${notice}`);
  if (status.needsCredential && !anyCredential)
    tell(`Calls need the key, token or password ${mockCredential}.`);
  for (const { version, url } of status.endpoints)
    if (version === 'gateway') tell(`The gateway is at ${url}.`);
  if (status.registeredAs) tell(`Registered as ${status.registeredAs}.`);
  tell(`${name} is running. Press Ctrl+C to stop it.`);
}

/** Returns the function that stops reading. */
async function switchFaultsByLine(mock: RunningMock, first: MockSettings): Promise<() => void> {
  const { checkSettings } = await import('#main/mock/definition');
  let settings = first;
  const lines = createInterface({ input: process.stdin }).on('line', (line) => {
    try {
      if (line.trim()) settings = checkSettings({ ...settings, faults: withFault(settings.faults, line) });
      mock.change({ settings });
      tell(`Faults: ${JSON.stringify(settings.faults)}`);
    } catch (error) {
      const { message, hint = '' } = toProblem(error);
      tell(`error: ${message} ${hint}`);
    }
  });
  tell(`Type a fault to switch it on (${faultHelp}), NAME=off, or off.`);
  return () => lines.close();
}

async function run(services: Services, options: MockOptions): Promise<void> {
  const [{ definitionOf }, { RunningMock }] = await Promise.all([
    import('../mock-definition'),
    import('#main/mock/running-mock'),
  ]);
  const definition = await definitionOf(services, options);
  // Before the start, so that a mock which is stopped while it registers in Nacos leaves again.
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  const mock = await RunningMock.start(services, definition, {
    onRequest: (request) => showRequest(request, options),
    onNacos: tell,
  });
  showStart(mock.status, definition.settings, options);
  const stopReading = options.interactive ? await switchFaultsByLine(mock, definition.settings) : undefined;
  await stopped;
  stopReading?.();
  await mock.close();
}

export const command = withTargetOptions(
  new Command('mock')
    .description(
      'Run a mock of an agent, or with no card the demo agent. The first line of output holds its URL.',
    )
    .option('--port <number>', 'the port (default: a free one)', port)
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--card <target>', targetHelp)
    .addOption(new Option('--saved <name>', 'run this mock of the --workspace').conflicts('replay'))
    .addOption(
      new Option('--gateway', 'speak the gateway dialect at /a2a/rpc, with no card').conflicts([
        'card',
        'saved',
      ]),
    )
    .option('--reply <text>', 'answer with this text, in which {{input}} is the message (default: echo)')
    .option('--replies <file>', 'a JSON file of {replies, card, faults}')
    .option(
      '--replay [title]',
      "replay the saved agent's latest conversation, or the latest with this in its title",
    )
    .option('--at-once', 'replay with no pauses')
    .option('--fault <fault>', `${faultHelp}; repeatable`, collect)
    .option('--interactive', 'switch faults on and off by typing them while it runs')
    .option('--any-credential', `take any credential, not only ${mockCredential}`)
    .option('--quiet', 'do not show the requests')
    .option('--nacos <address>', 'register in this Nacos, or read a config from it')
    .option(
      '--register <where>',
      'a2a or service (default: service, or with --config neither)',
      oneOf(['a2a', 'service']),
    )
    .option('--service <name>', "the service's name (default: from the card)")
    .option('--ip <address>', 'the address to register (default: the one it listens on)')
    .option('--config <dataId>', 'take the card and the replies from this Nacos config, and follow it')
    .option('--namespace <id>', 'the Nacos namespace (default: public)')
    .option('--group <group>', 'the Nacos group (default: DEFAULT_GROUP)')
    .option('--username <name>', 'log in to Nacos, with the password in NACOS_PASSWORD')
    .option('--context-path <path>', "of Nacos (default: the address's path, or /nacos)"),
).action((options: MockOptions) => {
  const namesSavedCard = options.card !== undefined && needsSavedAgents([options.card], {});
  if (options.saved !== undefined || options.replay || namesSavedCard) refuseMissingWorkspace(options);
  return withServices(options, (services) => run(services, options));
});
