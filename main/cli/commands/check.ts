import { Command } from 'commander';
import { arrivalOf } from '#main/agents/lookup';
import type { CheckOptions } from '#main/checks/conformance';
import type { Result } from '#main/checks/report/model';
import type { Services } from '#main/services';
import { offeredEndpoints } from '#shared/a2a/choose-endpoint';
import { fail, failIfCancelled, toProblem } from '#shared/problem';
import { type CallOptions, overridesOf, withCallOptions } from '../call-options';
import { listenForPush, type ReceiverFlags, withReceiverOptions } from '../follow-options';
import { collect } from '../options';
import { tell, tellProgress } from '../output';
import { printReport, type ReportOptions, withReportOptions } from '../report';
import { readAuth, readHeaders } from '../secrets';
import { withTargets } from '../services';
import { saveArrival, savedAgent } from '../target';
import { readTargets, type Target, withTargetSet } from '../target-set';
import { allSaved, findListed } from '../validation';

interface Options extends CallOptions, ReportOptions, ReceiverFlags {
  targets?: string;
  allowTasks?: boolean;
  prompt?: string;
  longPrompt?: string;
  inputPrompt?: string;
  otherAuth?: string[];
  otherHeader?: string[];
}

type Listed = Target & { agentId?: string };

const needConsent = [
  'prompt',
  'longPrompt',
  'inputPrompt',
  'otherAuth',
  'otherHeader',
  'pushListen',
  'pushUrl',
] as const;
const interruptedExit = 130;

function checkUsage(options: Options): void {
  const idle = needConsent.find((name) => options[name] !== undefined);
  if (idle && !options.allowTasks) {
    const flag = `--${idle.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)}`;
    fail('invalid-input', `${flag} is for the probes that make tasks.`, 'Allow those with --allow-tasks.');
  }
  if (!options.card || options.protocol === 'gateway')
    fail('invalid-input', 'An agent is checked against its card, so it must have one.');
  // A malformed header is wrong usage, not the failure of each target.
  for (const headers of [options.cardHeader, options.header, options.otherHeader]) readHeaders(headers);
  for (const auth of [options.auth, options.otherAuth]) readAuth(auth);
}

async function resolve(services: Services, listed: Listed, options: Options) {
  const saved =
    listed.agentId ?? (options.workspace && !listed.remote && savedAgent(services, listed.target));
  if (saved) {
    await services.intake.ensureCard(saved);
    return { agentId: saved, cardIsFresh: false };
  }
  const arrival = arrivalOf(await findListed(services, listed, options));
  const agentId = await saveArrival(services, arrival);
  return { agentId, cardIsFresh: true };
}

async function checkOptions(services: Services, agentId: string, options: Options): Promise<CheckOptions> {
  const { binding, protocol, otherAuth, otherHeader } = options;
  const { endpoint, ...overrides } = await overridesOf(services, agentId, options);
  const { card, fetch } = services.agents.load(agentId);
  const matching = offeredEndpoints(card, fetch?.url).filter(
    (each) => each.binding === (binding ?? each.binding) && each.version === (protocol ?? each.version),
  );
  const isDeclared = !options.endpoint && !options.tenant && matching.length > 0;
  // Each interface would give the same warning.
  const warned = new Set<string>();
  return {
    allowTasks: options.allowTasks,
    prompts: { usual: options.prompt, long: options.longPrompt, input: options.inputPrompt },
    timeoutSeconds: options.timeout,
    keepsOnlyEvidence: !options.workspace,
    endpoints: endpoint && (isDeclared ? matching : [endpoint]),
    overrides: {
      ...overrides,
      warn: (message) => !warned.has(message) && warned.add(message) && overrides.warn?.(message),
    },
    otherIdentity: (otherAuth ?? otherHeader) && {
      auth: readAuth(otherAuth),
      headers: readHeaders(otherHeader),
    },
  };
}

async function checkAll(services: Services, targets: Target[], options: Options, signal: AbortSignal) {
  const [{ Conformance, agentsAtOnce, conformanceReport }, { shownAddress }, { default: pLimit }] =
    await Promise.all([
      import('#main/checks/conformance'),
      import('#main/checks/shown-address'),
      import('p-limit'),
    ]);
  const conformance = services.use(Conformance);
  if (options.pushListen || options.pushUrl) await listenForPush(services, options);
  const all: Listed[] = targets.length > 0 ? targets : await allSaved(services, options);
  const limit = pLimit(agentsAtOnce);
  let done = 0;

  const checkOne = async (listed: Listed): Promise<Result> => {
    const target = listed.local || listed.agentId ? listed.target : shownAddress(listed.target);
    try {
      failIfCancelled(signal);
      const { agentId, cardIsFresh } = await resolve(services, listed, options);
      const own = await checkOptions(services, agentId, options);
      return await conformance.result(
        await conformance.check(agentId, { ...own, cardIsFresh, signal }),
        target,
      );
    } catch (error) {
      return { target, findings: [], error: toProblem(error) };
    } finally {
      done++;
      tellProgress(done, all.length);
    }
  };
  return conformanceReport(await limit.map(all, checkOne), options.failOn ?? 'error', Date.now());
}

async function check(typed: string[], options: Options): Promise<void> {
  checkUsage(options);
  const targets = await readTargets(typed, options.targets);
  if (targets.length === 0 && !options.workspace)
    fail('invalid-input', 'There is nothing to check.', 'Give a target, --targets or --workspace.');
  const named = targets.map(({ target }) => target);
  const stop = new AbortController();
  process.once('SIGINT', () => {
    tell('Stopping, and cancelling the tasks that the probes made. Press Ctrl+C again to leave them.');
    stop.abort();
  });
  // The exchanges are the evidence, so they are recorded even where nothing is kept afterwards.
  const report = await withTargets(
    named,
    options,
    (services) => checkAll(services, targets, options, stop.signal),
    { recordsTraffic: true },
  );
  if (stop.signal.aborted) {
    process.exitCode = interruptedExit;
    return;
  }
  await printReport(report, options);
}

export const command = withReceiverOptions(
  withReportOptions(withCallOptions(withTargetSet(new Command('check')))),
)
  .description('Judge the card, and probe each interface that it declares. By default the probes only read.')
  .option('--allow-tasks', 'also run the probes that send messages, which may cost money or act for real')
  .option('--prompt <text>', "what those probes ask (default: the shortest of the skills' examples)")
  .option('--long-prompt <text>', 'a prompt that keeps the agent working, to cancel and subscribe to')
  .option('--input-prompt <text>', 'a prompt that makes the agent ask for input')
  .option(
    '--other-auth <scheme=secret>',
    'as --auth, for a second identity that must not see the first one',
    collect,
  )
  .option('--other-header <header>', 'as --header, for the second identity', collect)
  .action(check);

const ownHelp: Record<string, string> = {
  '--binding': 'only the interfaces with this binding: jsonrpc, http+json, grpc',
  '--protocol': 'only the interfaces of this version: 1.0, 0.3, 0.2, 0.1',
  '--timeout': 'how long to wait (default: 10 for a read, 30 for a task)',
};
for (const option of command.options) {
  option.description = ownHelp[option.long ?? ''] ?? option.description;
  if (option.long === '--no-card') option.hideHelp();
}
