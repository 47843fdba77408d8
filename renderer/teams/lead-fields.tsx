import type { Lead } from '#shared/api/teams';
import { teamLimits } from '#shared/team';
import { parseAddress } from '#shared/url';
import { Checkbox, TextField } from '../ui/field';
import { Section } from '../ui/layout';
import { TextArea } from '../ui/text-area';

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

export function LeadFields(props: LeadProps) {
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
      <TextArea
        prose
        label="Instructions for the lead"
        value={lead.instruction}
        onChange={(instruction) => onChange({ ...lead, instruction })}
      />
    </Section>
  );
}
