import { Pencil, Play, Trash2 } from 'lucide-react';
import type { TeamView as Team } from '#shared/api/teams';
import { plural } from '#shared/format';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { Button, IconButton } from '../ui/button';
import { confirm } from '../ui/dialog';
import { ProblemView } from '../ui/problem';
import { Pending } from '../ui/states';
import { Editor } from './editor';
import { Graph } from './graph';
import { modeOf } from './look';
import { MessageForm } from './message-form';
import { RunView } from './run-view';
import { edit, startRun, useTeams } from './store';

function askToRemove({ id, name, keyOrigin }: Team) {
  confirm({
    title: 'Remove this team?',
    description: `“${name}” is deleted with its runs${keyOrigin ? " and its model's key" : ''}. Its members and their conversations stay.`,
    action: 'Remove',
    danger: true,
    onSubmit: () => call('teams.remove', { teamId: id }),
  });
}

/** The chosen run, or else the latest. */
export function useRunInView(teamId: string): number | undefined {
  const latest = useQuery('teams.runs', { teamId, offset: 0, limit: 1 }, ['teams']);
  const chosen = useTeams((state) => (state.teamId === teamId ? state.runId : undefined));
  return chosen ?? latest.data?.items[0]?.id;
}

export function TeamView({ teamId }: { teamId: string }) {
  const { data: team, problem } = useQuery('teams.get', { teamId }, ['teams', 'agents']);
  const isEditing = useTeams(({ editing }) => editing === 'saved');
  const runId = useRunInView(teamId);
  if (!team) return <Pending problem={problem} />;
  if (isEditing) return <Editor saved={team} />;

  return (
    <>
      <div className="flex h-11 shrink-0 items-center gap-1.5 border-b pr-2 pl-4">
        <h1 className="truncate text-lg font-semibold">{team.name}</h1>
        <span className="mr-auto ml-1 shrink-0 text-sm text-muted">
          {modeOf(team).title} · {plural(team.members.length, 'member')}
        </span>
        <Button icon={Pencil} onClick={() => edit('saved')}>
          Edit
        </Button>
        <IconButton label="Remove the team" icon={Trash2} onClick={() => askToRemove(team)} />
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-5xl flex-col gap-3 p-4">
          <MessageForm
            id={teamId}
            label="Request"
            action="Run"
            icon={Play}
            initial={team.request}
            onSubmit={(parts) => startRun(teamId, parts)}
          />
          {team.members.map(
            ({ name, problem: cause }, index) =>
              cause && (
                <ProblemView
                  key={index}
                  warning
                  problem={{ hint: cause.hint, message: `${name} cannot be called. ${cause.message}` }}
                />
              ),
          )}
          {runId ? (
            <RunView key={runId} runId={runId} />
          ) : (
            <>
              <Graph team={team} />
              <p className="text-center text-muted">No run yet. {modeOf(team).text}</p>
            </>
          )}
        </div>
      </div>
    </>
  );
}
