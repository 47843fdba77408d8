import { Command } from 'commander';
import { Doctor } from '#main/doctor/doctor';
import { type Diagnosis, type Step, stepTitles } from '#shared/diagnosis';
import { type CallOptions, overridesOf, resolveCallee, withCallOptions } from '../call-options';
import { exitCodeOf, hintOf, print, printJson, quotedUrl } from '../output';
import { readHeaders } from '../secrets';
import { withTargets } from '../services';
import { settingsOf, targetHelp } from '../target';

function fixOf(step: Step): string | undefined {
  // Where no card was found, an endpoint takes the place of the target.
  const hint = hintOf(step, step.name === 'card' ? '--no-card' : '--endpoint');
  const lines = [hint, step.cardUrl && `Use ${quotedUrl(step.cardUrl)} as the target.`];
  return lines.filter(Boolean).join('\n') || undefined;
}

function stepLines(step: Step): string[] {
  const start = step.outcome.padEnd(9) + stepTitles[step.name].padEnd(9);
  const fix = fixOf(step)?.split('\n') ?? [];
  return [start + step.message, ...fix.map((line) => ' '.repeat(start.length) + line)];
}

function report({ steps }: Diagnosis, { json }: CallOptions): void {
  if (json) {
    printJson({
      steps: steps.map((step) => ({
        name: step.name,
        outcome: step.outcome,
        message: step.message,
        fix: fixOf(step),
      })),
    });
  } else {
    print(`${steps.flatMap(stepLines).join('\n')}\n`);
  }
  const cause = steps.find(({ outcome }) => outcome === 'fail');
  if (cause?.code) process.exitCode = exitCodeOf({ ...cause, code: cause.code });
}

async function doctor(target: string, options: CallOptions): Promise<void> {
  const diagnosis = await withTargets([target], options, async (services) => {
    const { agentId, ...search } = await resolveCallee(services, target, options);
    if (!agentId) return services.use(Doctor).ofSearch(search, { settings: settingsOf(options) });
    return services.use(Doctor).ofAgent(agentId, {
      search: search.attempts.length > 0 ? search : undefined,
      cardHeaders: readHeaders(options.cardHeader),
      overrides: await overridesOf(services, agentId, options),
    });
  });
  report(diagnosis, options);
}

export const command = withCallOptions(new Command('doctor'))
  .description('Find why an agent cannot be reached or called. It sends no message.')
  .argument('<target>', targetHelp)
  .action(doctor);
