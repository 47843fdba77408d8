import { useState } from 'react';
import { protocolLabel } from '#shared/a2a/protocol';
import type { Agent } from '#shared/api/agents';
import { limits } from '#shared/limits';
import { useAction } from '../api/action';
import { call } from '../api/client';
import { ClearTextWarning } from '../auth/notices';
import { blankHeaders, readHeaders } from '../discovery/headers';
import { HeadersEditor } from '../discovery/headers-editor';
import { runCommand } from '../shell/commands';
import { showPage } from '../shell/navigation';
import { Badges } from '../ui/badge';
import { Button } from '../ui/button';
import { Checkbox, TextField } from '../ui/field';
import { Facts, Page, Section } from '../ui/layout';
import { ProblemView } from '../ui/problem';
import { report, toast } from '../ui/toast';
import { configure } from './actions';
import { askForEndpoint } from './binding-switcher';

type Timeout = 'cardTimeoutSeconds' | 'silenceTimeoutSeconds';

function TimeoutField({
  agent,
  setting,
  label,
  defaultMs,
}: {
  agent: Agent;
  setting: Timeout;
  label: string;
  defaultMs: number;
}) {
  const saved = String(agent.settings[setting] ?? '');
  const [text, setText] = useState(saved);

  function save(field: HTMLInputElement) {
    if (text === saved || !field.reportValidity()) return;
    report(configure(agent, { [setting]: text === '' ? undefined : Number(text) }));
  }

  return (
    <TextField
      type="number"
      min={0.1}
      max={86_400}
      step="any"
      label={label}
      placeholder={String(defaultMs / 1000)}
      value={text}
      onChange={setText}
      onBlur={(event) => save(event.currentTarget)}
      onKeyDown={(event) => event.key === 'Enter' && save(event.currentTarget)}
    />
  );
}

function CardHeaders({ agent }: { agent: Agent }) {
  const [form, setForm] = useState(blankHeaders);
  const hasSaved = agent.cardHeaderNames.length > 0;
  const save = useAction(async (clear: boolean) => {
    const cardHeaders = clear ? {} : readHeaders(form);
    if (!cardHeaders) return;
    await call('agents.setCardHeaders', { agentId: agent.id, cardHeaders });
    setForm(blankHeaders);
    toast({ message: clear ? 'The card headers are cleared.' : 'The card headers are saved.' });
  });
  return (
    <Section
      title="Card headers"
      text="They go only with fetching the card, never with calls. Their values stay in the keychain."
    >
      {hasSaved && <Facts rows={[['Saved', <Badges key="names" names={agent.cardHeaderNames} />]]} />}
      {agent.source.kind === 'url' && <ClearTextWarning address={agent.source.url} />}
      <HeadersEditor value={form} onChange={setForm} />
      {save.problem && <ProblemView problem={save.problem} />}
      <div className="flex gap-2">
        <Button onClick={() => save.run(false)}>{hasSaved ? 'Replace headers' : 'Save headers'}</Button>
        {hasSaved && <Button onClick={() => save.run(true)}>Clear headers</Button>}
      </div>
    </Section>
  );
}

/** The choice is also kept with the secrets, where an edited workspace cannot make it. */
async function skipVerification(agent: Agent, skip: boolean) {
  await call('auth.allowUnverified', { agentId: agent.id, allowed: skip });
  await configure(agent, { skipTlsVerification: skip });
}

export function SettingsTab({ agent }: { agent: Agent }) {
  const { endpoint, settings } = agent;
  return (
    <Page label="Settings">
      <Section title="Endpoint" text={settings.choice ? 'Your choice.' : 'The one that the card prefers.'}>
        {endpoint && (
          <Facts
            rows={[
              ['URL', endpoint.url],
              ['Protocol', protocolLabel(endpoint)],
              ['Tenant', endpoint.tenant],
            ]}
          />
        )}
        <div className="flex gap-2">
          <Button onClick={() => askForEndpoint(agent)}>Set by hand…</Button>
          {settings.choice && (
            <Button onClick={() => report(configure(agent, { choice: undefined }))}>
              Follow the card’s preference
            </Button>
          )}
        </div>
      </Section>
      <hr />
      <Section title="Network">
        <div className="mb-1 grid max-w-md grid-cols-2 gap-3">
          <TimeoutField
            agent={agent}
            setting="cardTimeoutSeconds"
            label="Card timeout, in seconds"
            defaultMs={limits.cardTimeoutMs}
          />
          <TimeoutField
            agent={agent}
            setting="silenceTimeoutSeconds"
            label="Silence in a call, in seconds"
            defaultMs={limits.silenceTimeoutMs}
          />
        </div>
        <Checkbox
          label="Skip TLS verification"
          hint="For this agent only. Anyone on the network path could then read and change its traffic."
          value={settings.skipTlsVerification ?? false}
          onChange={(skip) => report(skipVerification(agent, skip))}
        />
        <Button className="w-fit" onClick={() => showPage('network')}>
          Proxy and certificates…
        </Button>
      </Section>
      <hr />
      {agent.source.kind === 'url' && (
        <>
          <CardHeaders agent={agent} />
          <hr />
        </>
      )}
      <Section
        title="In this workspace"
        text="Removing the agent also deletes its cards, chats, traffic and secrets."
      >
        <div className="flex gap-2">
          <Button onClick={() => runCommand('agent.rename')}>Rename…</Button>
          <Button className="text-bad" onClick={() => runCommand('agent.remove')}>
            Remove…
          </Button>
        </div>
      </Section>
    </Page>
  );
}
