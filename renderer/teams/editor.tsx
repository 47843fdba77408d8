import { useId, useState } from 'react';
import type { Lead, TeamView } from '#shared/api/teams';
import { teamLimits } from '#shared/team';
import { parseAddress } from '#shared/url';
import { useAction } from '../api/action';
import { call } from '../api/client';
import { Button } from '../ui/button';
import { Checkbox, Field, TextField } from '../ui/field';
import { Page, Section } from '../ui/layout';
import { PageHeader } from '../ui/page-header';
import { ProblemView } from '../ui/problem';
import { Segmented } from '../ui/tabs';
import { Graph } from './graph';
import { modeOf, modes } from './look';
import { MemberList } from './member-list';
import { edit, keepDraft, showTeam, useTeams } from './store';

const blank: Omit<TeamView, 'id'> = { name: '', mode: 'chain', members: [], request: '' };
const blankLead: Lead = { url: '', model: '', instruction: '', maxSteps: 8 };

function Prose({
  label,
  hint,
  value,
  onChange,
}: {
  label: string;
  hint?: string;
  value: string;
  onChange(value: string): void;
}) {
  const id = useId();
  return (
    <Field {...{ id, label, hint }}>
      <textarea
        {...{ id, value }}
        className="field-sizing-content max-h-48 min-h-14 resize-none rounded-md border border-edge bg-surface px-2 py-1"
        onChange={(event) => onChange(event.target.value)}
      />
    </Field>
  );
}

interface LeadProps {
  lead: Lead;
  onChange(lead: Lead): void;
  keyOrigin?: string;
  /** Absent keeps the saved key, and empty removes it. */
  apiKey?: string;
  onKey(key: string | undefined): void;
}

function keyHint({ lead, keyOrigin }: LeadProps): string {
  if (!keyOrigin)
    return 'It goes to this endpoint only, and never into the workspace. A local model may need none.';
  if (parseAddress(lead.url)?.origin === keyOrigin) return `A key is saved for ${keyOrigin}.`;
  return `The saved key goes to ${keyOrigin} only. Enter one for this endpoint, or remove it.`;
}

function LeadFields(props: LeadProps) {
  const { lead, onChange, keyOrigin, apiKey, onKey } = props;
  return (
    <Section title="Lead" text="Any OpenAI-compatible endpoint whose model can call tools.">
      <div className="grid grid-cols-[2fr_1fr_6rem] gap-3">
        <TextField
          label="Endpoint"
          placeholder="localhost:11434/v1"
          value={lead.url}
          onChange={(url) => onChange({ ...lead, url })}
        />
        <TextField label="Model" value={lead.model} onChange={(model) => onChange({ ...lead, model })} />
        <TextField
          label="Step limit"
          type="number"
          max={teamLimits.steps}
          value={String(lead.maxSteps || '')}
          onChange={(typed) => onChange({ ...lead, maxSteps: Number(typed) })}
        />
      </div>
      <TextField
        label="API key"
        type="password"
        hint={keyHint(props)}
        value={apiKey ?? ''}
        onChange={(typed) => onKey(typed || undefined)}
      />
      {keyOrigin && (
        <Checkbox
          label="Remove the saved key"
          value={apiKey === ''}
          onChange={(on) => onKey(on ? '' : undefined)}
        />
      )}
      <Prose
        label="Instructions for the lead"
        value={lead.instruction}
        onChange={(instruction) => onChange({ ...lead, instruction })}
      />
    </Section>
  );
}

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
        <Prose
          label="Usual request"
          hint="Each run starts with this, unless you type another."
          value={team.request}
          onChange={(request) => change({ request })}
        />
      </Page>
    </>
  );
}
