import { useState } from 'react';
import type { Agent } from '#shared/api/agents';
import type { AuthStatus } from '#shared/api/auth';
import { slotLabel, slotOf, slots } from '#shared/credentials';
import { fail } from '#shared/problem';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { blankHeaders, readHeaders } from '../discovery/headers';
import { HeadersEditor } from '../discovery/headers-editor';
import { Capped } from '../ui/capped';
import { Section } from '../ui/layout';
import { ProblemView } from '../ui/problem';
import { InlineForm } from './inline-form';
import { ClearTextWarning, KeychainWarning, Withheld } from './notices';
import { Requirements } from './requirements';
import { SavedView } from './saved';
import { SchemeCard } from './scheme-card';

export function useAuthStatus(agentId: string) {
  return useQuery('auth.status', { agentId }, ['auth', 'agents']);
}

function CallHeadersForm({
  agentId,
  origin,
  replaces,
}: {
  agentId: string;
  origin: string;
  replaces: boolean;
}) {
  const [form, setForm] = useState(blankHeaders);

  async function save() {
    const headers = readHeaders(form) ?? fail('invalid-input', 'Type a header first.');
    await call('auth.saveHeaders', { agentId, origin, headers });
    setForm(blankHeaders);
  }

  return (
    <InlineForm action={replaces ? 'Replace headers' : 'Save headers'} onSubmit={save}>
      <HeadersEditor value={form} onChange={setForm} />
    </InlineForm>
  );
}

/** The forms that the card calls for, in the Auth tab and in the dialog that a chat opens. */
export function CredentialForms({ agent, status }: { agent: Agent; status: AuthStatus }) {
  const { origin, requirement, prompt } = status;
  const { securitySchemes, security } = agent.card;
  if (!origin) {
    const hint = 'A credential belongs to the address that it is for. Set an endpoint in Settings first.';
    return <ProblemView warning problem={{ message: 'This agent has no endpoint yet.', hint }} />;
  }
  const savedIn = (wanted: string) => status.saved.find(({ slot }) => slot === wanted);
  const headers = savedIn(slots.callHeaders);
  const shownAbove = [slots.callHeaders, ...securitySchemes.map(slotOf)];
  const others = status.saved.filter(({ slot }) => !shownAbove.includes(slot));
  return (
    <>
      <div className="flex flex-col gap-2 empty:hidden">
        <Withheld agentId={agent.id} status={status} />
        <ClearTextWarning address={origin} />
        <KeychainWarning />
      </div>
      <Requirements agent={agent} inForce={requirement} />
      <Section
        title="Schemes"
        text={
          securitySchemes.length + security.length > 0
            ? `What you save here stays in the keychain, and goes only to ${origin}.`
            : 'The card declares none.'
        }
      >
        <Capped items={securitySchemes}>
          {(scheme) => (
            <SchemeCard
              key={scheme.name}
              {...{ agent, scheme, origin, prompt }}
              saved={savedIn(slotOf(scheme))}
              required={requirement?.includes(scheme.name) ?? false}
            />
          )}
        </Capped>
      </Section>
      <Section
        title="Call headers"
        text="For what the agent needs and its card does not say. They go with every call."
      >
        {headers && <SavedView agentId={agent.id} saved={headers} />}
        <CallHeadersForm agentId={agent.id} origin={origin} replaces={headers !== undefined} />
      </Section>
      {others.map((saved) => (
        <Section
          key={saved.slot}
          title={`Saved: ${slotLabel(saved.slot)}`}
          text={saved.slot === slots.cardHeaders ? 'These are set in Settings.' : undefined}
        >
          <SavedView agentId={agent.id} saved={saved} />
        </Section>
      ))}
    </>
  );
}
