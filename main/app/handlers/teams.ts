import { Examples } from '#main/teams/examples';
import { TeamRuns } from '#main/teams/runs';
import { Teams } from '#main/teams/teams';
import type { teamCalls } from '#shared/api/teams';
import type { Handlers } from './handlers';

export const teamHandlers: Handlers<typeof teamCalls> = {
  'teams.list': (_, { use }) => use(Teams).store.list(),
  'teams.get': ({ teamId }, { use }) => use(Teams).get(teamId),
  'teams.save': ({ team, teamId, key }, { use }) => use(Teams).save(team, teamId, key),
  'teams.remove': ({ teamId }, { use }) => use(TeamRuns).removeTeam(teamId),
  'teams.addExample': ({ example }, { use }) => use(Examples).add(example),
  'teams.run': ({ teamId, parts }, { use }) => use(TeamRuns).start(teamId, parts),
  'teams.runs': ({ teamId, offset, limit }, { use }) => use(TeamRuns).list(teamId, offset, limit),
  'teams.getRun': ({ runId }, { use }) => use(TeamRuns).get(runId),
  'teams.result': ({ runId }, { use }) => use(TeamRuns).result(runId),
  'teams.answer': ({ runId, hop, parts }, { use }) => use(TeamRuns).answer(runId, hop, parts),
  'teams.retry': ({ runId, hop }, { use }) => use(TeamRuns).retry(runId, hop),
  'teams.rejoin': ({ runId, hop }, { use }) => use(TeamRuns).rejoin(runId, hop),
  'teams.continue': ({ runId }, { use }) => use(TeamRuns).continue(runId),
  'teams.cancel': ({ runId }, { use }) => use(TeamRuns).cancel(runId),
  'teams.removeRun': ({ runId }, { use }) => use(TeamRuns).remove(runId),
};
