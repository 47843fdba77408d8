import type { AgentTarget } from '#main/agents/targets';
import { Mocks } from '#main/mock/mocks';
import type { Services } from '#main/services';
import { supports } from '#shared/a2a/codecs/index';
import type { Member, NamedMember } from '#shared/api/teams';
import { requiresCredentials } from '#shared/credentials';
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

const knockMs = 5000;

/** A card may require what its server never asks for, so a read of no task settles it. */
async function lackOfCredentials({ client }: Services, target: AgentTarget): Promise<Problem | undefined> {
  const { card, credentials, network, endpoint } = target;
  if (!requiresCredentials(card) || credentials?.names?.length || network?.clientCertificate)
    return undefined;
  if (!supports(endpoint, 'get')) return undefined;
  const read = { name: 'get', taskId: crypto.randomUUID() } as const;
  const { problem } = await client.call(target, read, { once: true, signal: AbortSignal.timeout(knockMs) });
  if (problem?.code !== 'unauthorized') return undefined;
  return {
    code: 'missing-credentials',
    message: 'It wants credentials, and none were given.',
    hint: "Give them in that agent's Auth tab.",
    cliHint: "Save them in that agent's Auth tab, in the window.",
  };
}

async function problemOf(services: Services, member: NamedMember): Promise<Problem | undefined> {
  if (member.problem) return member.problem;
  try {
    await startMockOf(services, member);
    const target = await services.targets.of(member.agentId, { follows: { isTrial: true } });
    return await lackOfCredentials(services, target);
  } catch (error) {
    return toProblem(error);
  }
}

/** Names every member that has no endpoint, no instance or no credentials, before any is sent a message. */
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
