import { Plus, Workflow } from 'lucide-react';
import type { Team } from '#shared/api/teams';
import { useQuery } from '../api/query';
import { Button, IconButton } from '../ui/button';
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '../ui/menu';
import { PageHeader } from '../ui/page-header';
import { PagedList, usePaging } from '../ui/paged-list';
import { Split } from '../ui/split';
import { Empty, Pending } from '../ui/states';
import { formatTime } from '../ui/time';
import { Editor } from './editor';
import { ExampleButtons, examples, runExample } from './examples';
import { LightIcon, lightOfRun, modeOf } from './look';
import { edit, showTeam, useTeams } from './store';
import { TeamView, useRunInView } from './team-view';

function Runs({ teamId }: { teamId: string }) {
  const paging = usePaging();
  const query = useQuery('teams.runs', { teamId, ...paging.range }, ['teams']);
  const runId = useRunInView(teamId);
  return (
    <>
      <h2 className="border-t px-4 pt-2.5 pb-1 text-sm font-medium text-muted">Runs</h2>
      <div className="flex min-h-0 flex-1 flex-col px-2">
        <PagedList
          label="Runs"
          {...{ paging, query }}
          rowHeight={46}
          rowClassName="gap-2.5 rounded-md px-2"
          isSelected={({ id }) => id === runId}
          onSelect={({ id }) => showTeam(teamId, id)}
          empty={<p className="px-2 text-sm text-muted">None yet.</p>}
        >
          {({ title, state, startedAt }) => (
            <>
              <LightIcon light={lightOfRun(state)} />
              <span className="min-w-0">
                <span className="block truncate">{title}</span>
                <span className="block truncate text-xs text-muted">
                  {state} · {formatTime(startedAt)}
                </span>
              </span>
            </>
          )}
        </PagedList>
      </div>
    </>
  );
}

function TeamList({ teams, shown }: { teams: Team[]; shown?: Team }) {
  return (
    <>
      <div className="flex h-11 shrink-0 items-center justify-between border-b pr-2 pl-4">
        <h2 className="text-lg font-semibold">Teams</h2>
        <Menu trigger={<IconButton label="Add a team" icon={Plus} />}>
          <MenuItem onSelect={() => edit('new')}>New team</MenuItem>
          <MenuSeparator />
          <MenuLabel>Run an example</MenuLabel>
          {examples.map(({ id, title }) => (
            <MenuItem key={id} onSelect={() => runExample(id)}>
              {title}
            </MenuItem>
          ))}
        </Menu>
      </div>
      <nav aria-label="Teams" className="flex max-h-2/5 shrink-0 flex-col gap-0.5 overflow-y-auto p-2">
        {teams.map((team) => (
          <Button
            key={team.id}
            variant="ghost"
            aria-pressed={team === shown}
            onClick={() => showTeam(team.id)}
          >
            <span className="flex-1 truncate text-left">{team.name}</span>
            <span className="text-xs font-normal text-muted">{modeOf(team).title}</span>
          </Button>
        ))}
      </nav>
      {shown && <Runs key={shown.id} teamId={shown.id} />}
    </>
  );
}

function NoTeams() {
  return (
    <>
      <PageHeader title="Teams" />
      <div className="m-auto w-full max-w-xl p-6">
        <Empty
          icon={Workflow}
          title="No teams yet"
          text="Try agents together: in a chain, side by side, or led by a model."
        >
          <Button variant="primary" onClick={() => edit('new')}>
            New team
          </Button>
        </Empty>
        <ExampleButtons />
      </div>
    </>
  );
}

export function TeamsPage() {
  const { data: teams, problem } = useQuery('teams.list', {}, ['teams']);
  const teamId = useTeams((state) => state.teamId);
  const isNew = useTeams(({ editing }) => editing === 'new');
  if (!teams) return <Pending problem={problem} />;
  if (teams.length === 0) return isNew ? <Editor /> : <NoTeams />;
  const shown = isNew ? undefined : (teams.find(({ id }) => id === teamId) ?? teams[0]);
  return (
    <Split
      id="teams"
      size={216}
      min={160}
      first={<TeamList teams={teams} shown={shown} />}
      second={shown ? <TeamView key={shown.id} teamId={shown.id} /> : <Editor />}
    />
  );
}
