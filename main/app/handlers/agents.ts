import type { Intake } from '#main/agents/intake';
import type { Lookup } from '#main/agents/lookup';
import { Reviews } from '#main/checks/reviews';
import type { agentCalls, Preview } from '#shared/api/agents';
import type { Handlers } from './handlers';

function toPreview(intake: Intake, { attempts, arrival, problem }: Lookup): Preview {
  return { attempts, candidate: arrival && intake.offer(arrival), problem };
}

export const agentHandlers: Handlers<typeof agentCalls> = {
  'discovery.fromUrl': (
    { url, cardHeaders, skipTlsVerification, choice, jobId },
    { intake, context },
    { jobs },
  ) =>
    jobs.run(jobId, async (signal) => {
      const lookup = await intake.fromUrl(url, {
        cardHeaders,
        // What was not chosen just now stays as it is saved.
        settings: { ...(skipTlsVerification && { skipTlsVerification }), ...(choice && { choice }) },
        signal,
        onAttempt: (attempt) => jobId && context.emit({ type: 'attempt', jobId, attempt }),
      });
      return toPreview(intake, lookup);
    }),
  'discovery.fromFile': ({ name, base64 }, { intake }) =>
    toPreview(intake, intake.fromBytes({ kind: 'file', name }, Buffer.from(base64, 'base64'))),
  'discovery.fromText': ({ text }, { intake }) =>
    toPreview(intake, intake.fromBytes({ kind: 'pasted' }, Buffer.from(text))),
  'discovery.fromEndpoint': ({ endpoint }, { intake }) =>
    toPreview(intake, { attempts: [], arrival: intake.endpointArrival(endpoint) }),

  'agents.add': async ({ token, name }, { intake, agents }) =>
    agents.get(await intake.addOffered(token, name)),
  'agents.addDemo': async (_input, { demo, agents }) => agents.get(await demo.add()),
  'agents.list': ({ query = '', offset, limit }, { agents }) => agents.list(query, offset, limit),
  'agents.position': ({ agentId }, { context }) => context.workspace.agents.position(agentId),
  'agents.get': ({ agentId }, { agents }) => agents.get(agentId),
  'agents.rename': ({ agentId, name }, { agents }) => agents.rename(agentId, name),
  'agents.refresh': ({ agentId, jobId }, { use }, { jobs }) =>
    jobs.run(jobId, (signal) => use(Reviews).refresh(agentId, signal)),
  'agents.configure': ({ agentId, settings }, { agents }) => agents.configure(agentId, settings),
  'agents.setCardHeaders': ({ agentId, cardHeaders }, { agents }) =>
    agents.setCardHeaders(agentId, cardHeaders),
  'agents.remove': async ({ agentId }, { agents, chat }) => {
    await chat.interrupt((turn) => turn.agentId === agentId);
    await agents.remove(agentId);
  },
};
