import { useState } from 'react';
import type { Agent } from '#shared/api/agents';
import type { SavedCredential, SignInPrompt } from '#shared/api/auth';
import type { SecurityScheme } from '#shared/card/model';
import { schemeLabel, signInFlows } from '#shared/credentials';
import { call } from '../api/client';
import { Badge } from '../ui/badge';
import { Disclosure } from '../ui/disclosure';
import { TextField } from '../ui/field';
import { CertificateForm } from './certificate-form';
import { InlineForm } from './inline-form';
import { SavedView } from './saved';
import { SignInForm } from './sign-in-form';

export interface SchemeProps {
  agent: Agent;
  scheme: SecurityScheme;
  /** What is saved here is bound to it. */
  origin: string;
  saved?: SavedCredential;
  prompt?: SignInPrompt;
}

function ValueForm({ agent, scheme, origin, saved }: SchemeProps) {
  const isBasic = scheme.kind === 'http' && scheme.scheme === 'basic';
  const [username, setUsername] = useState(saved?.username ?? '');
  const [value, setValue] = useState('');
  const noun = scheme.kind === 'apiKey' ? 'Key' : 'Token';

  async function save() {
    const login = isBasic ? { username } : {};
    await call('auth.save', { agentId: agent.id, origin, scheme: scheme.name, value, ...login });
    setValue('');
  }

  return (
    <InlineForm action={saved?.missing === false ? 'Replace' : 'Save'} onSubmit={save}>
      <div className="grid auto-cols-fr grid-flow-col gap-3">
        {isBasic && <TextField label="User name" value={username} onChange={setUsername} />}
        <TextField
          type="password"
          required={!isBasic}
          label={isBasic ? 'Password' : noun}
          value={value}
          onChange={setValue}
        />
      </div>
    </InlineForm>
  );
}

function SchemeForm(props: SchemeProps) {
  const { agent, scheme, origin } = props;
  if (scheme.kind === 'unknown') {
    return <p className="text-muted">The card does not say how this is sent. Use a call header.</p>;
  }
  if (scheme.kind === 'mutualTls') {
    return (
      <CertificateForm
        onSubmit={(files) => call('auth.saveCertificate', { agentId: agent.id, origin, ...files })}
      />
    );
  }
  const [firstFlow] = signInFlows(scheme);
  if (!firstFlow) return <ValueForm {...props} />;
  return (
    <>
      <SignInForm {...props} firstFlow={firstFlow} />
      <Disclosure summary="Paste an access token instead">
        <ValueForm {...props} />
      </Disclosure>
    </>
  );
}

export function SchemeCard(props: SchemeProps & { required: boolean }) {
  const { agent, scheme, saved, required } = props;
  return (
    <section aria-label={scheme.name} className="flex flex-col gap-3 rounded-lg border p-3">
      <div className="wrap-anywhere">
        <h3 className="flex flex-wrap items-center gap-x-2 font-medium">
          {scheme.name} <Badge>{schemeLabel(scheme)}</Badge>
          {required && !saved && <Badge tone="warn">needed</Badge>}
        </h3>
        {scheme.description && <p className="text-muted">{scheme.description}</p>}
      </div>
      {saved && <SavedView agentId={agent.id} saved={saved} />}
      <SchemeForm {...props} />
    </section>
  );
}
