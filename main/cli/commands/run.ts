import { Command } from 'commander';
import type { Result } from '#main/checks/report/model';
import { cardResult } from '#main/checks/results';
import { notRun, withRun } from '#main/checks/scenarios/results';
import { type RunOptions, ScenarioRunner } from '#main/checks/scenarios/runner';
import { Scenarios } from '#main/checks/scenarios/scenarios';
import type { Services } from '#main/services';
import type { StoredScenario } from '#main/workspace/scenario-store';
import { fail, toProblem } from '#shared/problem';
import { mostRepeats } from '#shared/scenario';
import { readAssignments } from '#shared/variables';
import { type CallOptions, overridesOf, withCallOptions } from '../call-options';
import { collect, wholeNumber } from '../options';
import { tellProgress } from '../output';
import { printReport, type ReportOptions, withReportOptions } from '../report';
import { readHeaders } from '../secrets';
import { withWorkspace } from '../services';
import { settingsOf } from '../target';

interface Options extends CallOptions, ReportOptions {
  vars?: string;
  var?: string[];
  allBindings?: boolean;
  repeat?: number;
  input?: string;
  modelKey?: string;
}

const teamOptions = ['input', 'modelKey'];
const scenarioOptions = [
  'vars',
  'var',
  'allBindings',
  'repeat',
  'binding',
  'protocol',
  'endpoint',
  'tenant',
  'card',
  'header',
  'cardHeader',
  'cardTimeout',
  'auth',
  'clientId',
  'timeout',
  'insecure',
];

/** An option that was passed over in silence would seem to have held. */
function refuseOptions(names: string[], kind: string, hint?: string): void {
  const isGiven = (name: string) => names.includes(name) && command.getOptionValueSource(name) === 'cli';
  const given = command.options.find((option) => isGiven(option.attributeName()));
  if (given) fail('invalid-input', `${given.long} does not apply to a ${kind}.`, hint);
}

function runOptionsOf(services: Services, options: Options, signal: AbortSignal): RunOptions {
  const { allBindings, binding, protocol, endpoint, tenant } = options;
  if (allBindings && (binding || protocol || endpoint || tenant))
    fail(
      'invalid-input',
      '--all-bindings calls every interface as the card gives it, and takes no other choice of one.',
    );
  return {
    signal,
    variableSet: options.vars,
    variables: readAssignments(options.var ?? []),
    everyInterface: allBindings,
    repeats: options.repeat,
    judgeEveryTurn: options.failOn !== undefined,
    lookup: { cardHeaders: readHeaders(options.cardHeader), settings: settingsOf(options) },
    overridesFor: (agentId) => overridesOf(services, agentId, options),
    onProgress: tellProgress,
  };
}

async function resultOf(services: Services, saved: StoredScenario, options: RunOptions): Promise<Result> {
  const { name: target } = saved.scenario;
  try {
    const run = await services.use(ScenarioRunner).run(saved.id, options);
    const { record, document, fetch } = services.agents.load(run.agentId);
    const card = document ? cardResult(target, fetch?.url, document, []) : { target, findings: [] };
    const error = run.complete
      ? run.unreached
      : ({ code: 'cancelled', message: 'The run was stopped.' } as const);
    return await withRun(services, { ...card, name: record.name, error }, run, saved.agentId);
  } catch (error) {
    return { target, findings: [], scenarios: [notRun(target)], error: toProblem(error) };
  }
}

async function runScenarios(services: Services, chosen: StoredScenario[], options: Options): Promise<void> {
  const stopping = new AbortController();
  process.once('SIGINT', () => stopping.abort());
  const runOptions = runOptionsOf(services, options, stopping.signal);
  // An unknown variable stops the command before any agent has been given work.
  for (const { scenario } of chosen) services.use(ScenarioRunner).fill(scenario, runOptions);
  const results: Result[] = [];
  for (const saved of chosen) results.push(await resultOf(services, saved, runOptions));
  const failOn = options.failOn ?? 'error';
  await printReport({ title: 'Scenarios', createdAt: Date.now(), failOn, rules: [], results }, options);
}

function run(name: string | undefined, options: Options): Promise<void> {
  return withWorkspace(options, async (services) => {
    const { store } = services.use(Scenarios);
    const chosen = name === undefined ? store.listAll() : [store.named(name) ?? []].flat();
    if (chosen.length > 0) {
      refuseOptions(teamOptions, 'scenario');
      return runScenarios(services, chosen, options);
    }

    const teams = services.use((await import('#main/teams/teams')).Teams);
    const team = name === undefined ? undefined : teams.named(name);
    if (team) {
      refuseOptions(
        scenarioOptions,
        'team',
        'Each member is called with its saved settings and credentials.',
      );
      return (await import('../run-team')).runTeam(services, team, options);
    }
    const known = [...store.list().map(({ scenario }) => scenario), ...teams.store.list()].map(
      (each) => each.name,
    );
    fail(
      'invalid-input',
      `${options.workspace} has no scenario${name === undefined ? '' : ` or team named "${name}"`}.`,
      known.length > 0 ? `It has: ${known.join(', ')}.` : 'Save a conversation as one in the window.',
    );
  });
}

export const command = withReportOptions(withCallOptions(new Command('run')))
  .description('Run a saved scenario or team.')
  .argument('[name]', 'a scenario or a team in --workspace; with none, every scenario')
  .option('--vars <set>', 'use this variable set of the workspace')
  .option('--var <name=value>', "a variable, in place of the set's; repeatable", collect)
  .option('--all-bindings', 'run on every interface of the card')
  .option('--repeat <times>', 'run this many times on each interface', wholeNumber(1, mostRepeats))
  .option('--input <text>', "a team's request, in place of its usual one")
  .option('--model-key <secret>', "env:VARIABLE or file:PATH, in place of the saved key of a team's lead")
  .action(run);
