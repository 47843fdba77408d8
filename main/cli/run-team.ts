import { type Check, passes, type Report, type Result } from '#main/checks/report/model';
import type { Services } from '#main/services';
import { asParts, outputOf } from '#main/teams/hops';
import { readKey } from '#main/teams/lead/key';
import { TeamRuns } from '#main/teams/runs';
import { textOf } from '#shared/a2a/model';
import type { Team } from '#shared/api/teams';
import { excerpt, formatDuration } from '#shared/format';
import { type Problem, toProblem } from '#shared/problem';
import { type Hop, hopLabels, isPassedOn, nameOf, openHops, type Run } from '#shared/team';
import {
  errorJson,
  exitCodeOf,
  exitCodes,
  findingLines,
  print,
  printJson,
  reportFailure,
  tell,
} from './output';
import { printReport, type ReportOptions } from './report';
import { readSecret } from './secrets';

interface TeamOptions extends ReportOptions {
  input?: string;
  modelKey?: string;
}

function describeHop({ chat }: Services, run: Run, hop: Hop) {
  const turns = hop.turnIds.map((turnId) => chat.turn(turnId));
  return {
    member: nameOf(run, hop),
    state: hop.state,
    url: hop.url,
    taskId: turns.at(-1)?.reply.taskId,
    ms: hop.endedAt && hop.endedAt - hop.startedAt,
    text: textOf(outputOf(chat, hop)),
    findings: turns.flatMap(({ findings }) => findings),
    error: hop.problem && errorJson(hop.problem),
  };
}

function problemOf(run: Run): Problem | undefined {
  if (run.state === 'completed') return undefined;
  if (run.state === 'canceled') return { code: 'cancelled', message: 'The run was canceled.' };
  const hop = openHops(run).find(({ state }) => state !== 'waiting');
  if (!hop) return run.problem;
  const message = `${nameOf(run, hop)}: ${hop.problem?.message ?? hopLabels[hop.state]}`;
  return { code: 'agent-error', ...hop.problem, message };
}

function checkOf(run: Run, hop: Hop): Check {
  const check = { rule: 'team-hop', subject: nameOf(run, hop) };
  if (hop.state === 'waiting') return { ...check, outcome: 'skipped', reason: 'It waits for input.' };
  if (hop.state === 'completed') return { ...check, outcome: 'pass' };
  const reason = hop.problem?.message ?? hopLabels[hop.state];
  if (!isPassedOn(hop)) return { ...check, outcome: 'fail', reason };
  return { ...check, outcome: 'skipped', reason: `The lead went on without it. ${reason}` };
}

/** A failure that is no hop's. As a result's error, a report would call it a card that was not read. */
function runCheck({ message, hint }: Problem): Check {
  return { rule: 'team-run', outcome: 'fail', reason: [message, hint].filter(Boolean).join(' ') };
}

async function runToRest(services: Services, team: Team, { input, modelKey }: TeamOptions): Promise<Run> {
  const runs = services.use(TeamRuns);
  const key = modelKey && readKey(readSecret(modelKey));
  const { id } = await runs.start(team.id, input === undefined ? undefined : asParts(input), key);
  process.once('SIGINT', () => runs.cancel(id).catch((error) => tell(toProblem(error).message)));
  return runs.rested(id);
}

/** Prints the team's result, and makes the run's verdict the exit code. */
export async function runTeam(services: Services, team: Team, options: TeamOptions): Promise<void> {
  const { failOn, format = options.json ? 'json' : 'text' } = options;
  const reportOn = (found: Partial<Result>): Report => ({
    title: 'Team run',
    createdAt: Date.now(),
    failOn: failOn ?? 'error',
    rules: [
      { id: 'team-hop', summary: 'The member does its part.' },
      { id: 'team-run', summary: 'The run starts, and reaches its end.' },
    ],
    results: [{ target: team.name, findings: [], team: { hops: [], text: '' }, ...found }],
  });
  const isReport = format !== 'text' && format !== 'json';
  let run: Run;
  try {
    run = await runToRest(services, team, options);
  } catch (thrown) {
    const error = toProblem(thrown);
    if (!isReport) return reportFailure(error, { json: format === 'json' });
    await printReport(reportOn({ checks: [runCheck(errorJson(error))] }), options);
    process.exitCode = exitCodeOf(error);
    return;
  }

  const hops = run.hops.map((hop) => ({ ...describeHop(services, run, hop), check: checkOf(run, hop) }));
  const problem = problemOf(run);
  // As with `send`, findings alone fail nothing unless that is asked for.
  const findings = failOn
    ? hops.flatMap((hop) => hop.findings.map((finding) => ({ ...finding, subject: hop.member })))
    : [];
  const checks = hops.map(({ check }) => check);
  if (problem && !checks.some(({ outcome }) => outcome === 'fail')) checks.push(runCheck(errorJson(problem)));
  const found = { findings, checks };
  const ok = passes({ target: team.name, ...found }, failOn ?? 'error');
  const result = services.use(TeamRuns).result(run.id);
  const parts = result.filter(({ kind }) => kind !== 'text');
  const text = textOf(result);

  const { state, traceId } = run;
  if (isReport) {
    const shown = hops.map(({ check, url, ms, text }) => ({ ...check, url, ms, text }));
    await printReport(reportOn({ ...found, team: { traceId, hops: shown, text } }), options);
  } else if (format === 'json') {
    printJson({
      team: team.name,
      ok,
      state,
      text,
      parts,
      traceId,
      hops: hops.map(({ check: _check, ...hop }) => hop),
      error: problem && errorJson(problem),
    });
  } else {
    for (const hop of hops) {
      tell(
        [hop.member, hopLabels[hop.state], formatDuration(hop.ms ?? 0), hop.url].filter(Boolean).join('  '),
      );
      if (hop.state === 'waiting') tell(`  ${excerpt(hop.text, 300)}`);
      for (const finding of hop.findings) tell(findingLines(finding));
    }
    tell(`Trace ${run.traceId}`);
    if (run.state === 'waiting') tell('The run is paused. Answer in the window, under Teams.');
    if (parts.length > 0) tell('The result also has files or data, which --json prints.');
    if (text) print(`${text}\n`);
    if (problem) reportFailure(problem, {});
  }
  process.exitCode = ok ? exitCodes.done : exitCodes.no;
}
