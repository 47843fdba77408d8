import { useState } from 'react';
import type { Lead, TeamView } from '#shared/api/teams';
import { useAction } from '../api/action';
import { call } from '../api/client';
import { Button } from '../ui/button';
import { Checkbox, TextField } from '../ui/field';
import { Page, Section } from '../ui/layout';
import { PageHeader } from '../ui/page-header';
import { ProblemView } from '../ui/problem';
import { Segmented } from '../ui/tabs';
import { TextArea } from '../ui/text-area';
import { Graph } from './graph';
import { LeadFields } from './lead-fields';
import { modeOf, modes } from './look';
import { MemberList } from './member-list';
import { edit, keepDraft, showTeam, useTeams } from './store';

const blank: Omit<TeamView, 'id'> = { name: '', mode: 'chain', members: [], request: '' };
const blankLead: Lead = { url: '', model: '', instruction: '', maxSteps: 8 };

export function Editor({ saved }: { saved?: TeamView }) {
  const changes = useTeams((state) => state.changes);
  const team = { ...blank, ...saved, ...changes };
  const [key, setKey] = useState<string>();
  const change = (fields: Partial<TeamView>) => useTeams.setState({ changes: { ...changes, ...fields } });
  const { mode, members, lead = blankLead } = team;

  const saving = useAction(async () => {
    const { id } = await call('teams.save', { teamId: saved?.id, team: { ...team, lead }, key });
    if (team.request !== saved?.request) keepDraft(id, undefined);
    showTeam(id, saved && useTeams.getState().runId);
  });

  const shownLead = mode === 'lead' ? { ...lead, model: lead.model || 'Model' } : undefined;
  return (
    <>
      <PageHeader title={saved ? 'Edit the team' : 'New team'}>
        <Button onClick={() => edit(undefined)}>Cancel</Button>
        <Button variant="primary" busy={saving.busy} onClick={() => saving.run()}>
          Save
        </Button>
      </PageHeader>
      {saving.problem && (
        <div className="border-b p-3">
          <ProblemView problem={saving.problem} />
        </div>
      )}
      <Page label="Team editor">
        <TextField label="Name" autoFocus value={team.name} onChange={(name) => change({ name })} />
        <Section title="Members">
          <div className="flex items-center gap-3">
            <Segmented
              label="How they work"
              items={modes}
              value={mode}
              onChange={(id) => change({ mode: id })}
            />
            <p className="text-sm text-muted">{modeOf(team).text}</p>
          </div>
          {members.length > 0 && (
            <Graph team={{ ...team, lead: shownLead, merges: team.merges && members.length > 1 }} />
          )}
          <MemberList team={team} onChange={(changed) => change({ members: changed })} />
          {mode === 'star' && (
            <Checkbox
              label="The last member merges the others' results"
              hint="Otherwise they are gathered, each under its member's name."
              value={team.merges ?? false}
              onChange={(merges) => change({ merges })}
            />
          )}
        </Section>
        {mode === 'lead' && (
          <LeadFields
            lead={lead}
            keyOrigin={team.keyOrigin}
            apiKey={key}
            onKey={setKey}
            onChange={(changed) => change({ lead: changed })}
          />
        )}
        <TextArea
          prose
          label="Usual request"
          hint="Each run starts with this, unless you type another."
          value={team.request}
          onChange={(request) => change({ request })}
        />
      </Page>
    </>
  );
}
