import { traceparent } from '#main/a2a/client';
import type { Services } from '#main/services';
import { plural } from '#shared/format';
import { fail } from '#shared/problem';
import { isAnswered, type RunRecord, type Step } from '#shared/team';
import { checkLead } from '../definition';
import type { Material } from '../plan';
import { complete } from './model';
import { messagesOf } from './prompt';
import { toolFor, toolNames, vetCalls } from './tools';

/** Fails when there are none. */
export function stepsLeft({ team, steps }: RunRecord): number {
  const { maxSteps } = checkLead(team.lead);
  const left = maxSteps - steps.filter(isAnswered).length;
  if (left > 0) return left;
  return fail(
    'limit',
    `The lead was still calling members after ${plural(maxSteps, 'step')}, which is its limit.`,
    'Raise the step limit in the team and continue, or change its instructions.',
  );
}

/** One step: the model reads all that has happened, and calls members or answers. */
export async function askLead(
  { context, agents }: Services,
  key: string | undefined,
  material: Material,
  signal: AbortSignal,
): Promise<Partial<Step>> {
  const { run } = material;
  const { members } = run.team;
  const lead = checkLead(run.team.lead);
  const names = toolNames(members);
  const isLastStep = stepsLeft(run) === 1;
  const answer = await complete(context.net, {
    lead,
    key,
    body: {
      messages: messagesOf(material),
      tools: members.map((member, index) =>
        toolFor(names[index] ?? '', member, agents.load(member.agentId).card),
      ),
      // No step is left to read what a call would bring.
      tool_choice: isLastStep ? 'none' : undefined,
    },
    traceparent: traceparent(run.traceId),
    signal,
  });
  return { ...answer, calls: vetCalls(material, answer.calls, isLastStep) };
}
