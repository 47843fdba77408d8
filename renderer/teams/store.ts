import { create } from 'zustand';
import type { Part } from '#shared/a2a/model';
import type { TeamView } from '#shared/api/teams';
import { call } from '../api/client';
import type { Content } from '../chat/compose';
import { onWorkspaceChange, showPage } from '../shell/navigation';

interface TeamsState {
  /** With none, the first team shows, and its latest run. */
  teamId?: string;
  runId?: number;
  /** The editor is open, on the team in view or on a new one. */
  editing?: 'saved' | 'new';
  /** Its changes, which outlast a visit to another page, such as to discover a member. */
  changes?: Partial<TeamView>;
  /** What has been typed and not sent, by the form that it is in. */
  drafts: Record<string, Content | undefined>;
}

const start: TeamsState = { drafts: {} };

export const useTeams = create<TeamsState>(() => start);

onWorkspaceChange(() => useTeams.setState(start, true));

export function showTeam(teamId: string | undefined, runId?: number) {
  useTeams.setState({ teamId, runId, editing: undefined, changes: undefined });
  showPage('teams');
}

export function edit(editing: TeamsState['editing']) {
  useTeams.setState({ editing, changes: undefined });
}

export function keepDraft(form: string, content: Content | undefined) {
  useTeams.setState(({ drafts }) => ({ drafts: { ...drafts, [form]: content } }));
}

export async function startRun(teamId: string, parts?: Part[]) {
  const { id } = await call('teams.run', { teamId, parts });
  showTeam(teamId, id);
}
