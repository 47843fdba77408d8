import { Mocks } from '#main/mock/mocks';
import type { Services } from '#main/services';
import type { Member, NamedMember } from '#shared/api/teams';
import { Failure, type Problem, toProblem } from '#shared/problem';

/** Makes no request. */
export function nameMembers({ agents }: Services, members: Member[]): NamedMember[] {
  return members.map((member, index) => {
    try {
      const { name, endpointProblem } = agents.get(member.agentId);
      return { ...member, name, problem: endpointProblem };
    } catch (error) {
      const problem = { ...toProblem(error), hint: 'Edit the team, and replace or remove this member.' };
      return { ...member, name: `Member ${index + 1}`, problem };
    }
  });
}

/** A member whose mock has been removed is an agent like any other. */
export async function startMockOf(services: Services, { mockId, agentId }: Member): Promise<void> {
  const mocks = services.use(Mocks);
  const mock = mocks.list().find(({ id }) => id === mockId);
  if (!mock) return;
  // A command that shares the workspace may have run its own copy, and left the agent with that address.
  const { source } = services.agents.record(agentId);
  if (mock.url && source.kind === 'url' && !source.url.startsWith(`${mock.url}/`)) await mocks.stop(mock.id);
  await mocks.start(mock.id);
}

async function problemOf(services: Services, member: NamedMember): Promise<Problem | undefined> {
  if (member.problem) return member.problem;
  try {
    await startMockOf(services, member);
    await services.targets.of(member.agentId, { follows: { isTrial: true } });
    return undefined;
  } catch (error) {
    return toProblem(error);
  }
}

/** Names every member that has no endpoint, no instance or no credentials, before any of them is called. */
export async function requireUsable(services: Services, members: NamedMember[]): Promise<void> {
  const problems = await Promise.all(members.map((member) => problemOf(services, member)));
  const lines = members.flatMap(({ name }, index) =>
    problems[index] ? [`${name} cannot be called. ${problems[index].message}`] : [],
  );
  const first = problems.find(Boolean);
  if (!first) return;
  const message = ['The run has not started.', ...new Set(lines)].join('\n');
  throw new Failure({ code: 'no-endpoint', message, hint: first.hint, cliHint: first.cliHint });
}
