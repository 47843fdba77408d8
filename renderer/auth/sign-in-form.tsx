import { useState } from 'react';
import type { OAuthClient, SignInFlow, SignInPrompt } from '#shared/api/auth';
import { defaultScopes, flowLabels, signInAddresses, signInFlows } from '#shared/credentials';
import { call } from '../api/client';
import { Button, CopyButton, Spinner } from '../ui/button';
import { Disclosure } from '../ui/disclosure';
import { Select, TextField } from '../ui/field';
import { Link } from '../ui/link';
import { report } from '../ui/toast';
import { InlineForm } from './inline-form';
import { ClearTextWarning } from './notices';
import type { SchemeProps } from './scheme-card';

const secretPlaces = [
  { value: 'basic', label: 'In a Basic header' },
  { value: 'post', label: 'In the form' },
] as const;

function Prompt({ prompt: { url, userCode }, onCancel }: { prompt: SignInPrompt; onCancel(): void }) {
  return (
    <div role="status" className="flex items-center gap-2 rounded-md bg-accent-soft px-3 py-2">
      <Spinner />
      <p className="min-w-0 flex-1 wrap-anywhere">
        Finish signing in at <Link href={url}>{new URL(url).host}</Link>
        {userCode && (
          <>
            {' with the code '}
            <strong className="wire">{userCode}</strong>
          </>
        )}
      </p>
      <CopyButton label={userCode ? 'Copy the code' : 'Copy the link'} text={() => userCode ?? url} />
      <Button small onClick={onCancel}>
        Cancel
      </Button>
    </div>
  );
}

export function SignInForm({
  agent,
  scheme,
  origin,
  saved,
  prompt,
  firstFlow,
}: SchemeProps & { firstFlow: SignInFlow }) {
  const fresh = { flow: firstFlow, clientId: '', scopes: defaultScopes(agent.card, scheme, firstFlow) };
  const [client, setClient] = useState<OAuthClient>(saved?.client ?? fresh);
  const [secret, setSecret] = useState('');
  const edit = (change: Partial<OAuthClient>) => setClient({ ...client, ...change });
  const [address] = signInAddresses(scheme, client.flow);
  const offered = scheme.kind === 'oauth2' ? scheme.flows.flatMap(({ scopes }) => Object.keys(scopes)) : [];
  // Named after the agent, so that it can still be cancelled after a visit to another tab.
  const jobId = `sign-in ${agent.id}`;
  const cancel = () => call('jobs.cancel', { jobId });

  function changeFlow(flow: SignInFlow) {
    const isUntouched = client.scopes === defaultScopes(agent.card, scheme, client.flow);
    edit({ flow, ...(isUntouched && { scopes: defaultScopes(agent.card, scheme, flow) }) });
  }

  async function signIn() {
    await cancel();
    const clientSecret = secret || undefined;
    await call('auth.signIn', {
      agentId: agent.id,
      origin,
      scheme: scheme.name,
      client,
      clientSecret,
      jobId,
    });
    setSecret('');
  }

  return (
    <InlineForm action={client.flow === 'clientCredentials' ? 'Get a token' : 'Sign in'} onSubmit={signIn}>
      <div className="grid grid-cols-2 gap-3">
        <Select
          label="Flow"
          hint={address}
          value={client.flow}
          options={signInFlows(scheme).map((value) => ({ value, label: flowLabels[value] }))}
          onChange={changeFlow}
        />
        <TextField
          label="Scopes"
          hint={offered.length > 0 && `On offer: ${[...new Set(offered)].join(' ')}`}
          value={client.scopes}
          onChange={(scopes) => edit({ scopes })}
        />
        <TextField
          required
          label="Client ID"
          value={client.clientId}
          onChange={(clientId) => edit({ clientId })}
        />
        <TextField
          type="password"
          label="Client secret"
          placeholder={
            saved?.client?.hasSecret && saved.client.clientId === client.clientId
              ? 'The saved one'
              : 'None, for a public client'
          }
          value={secret}
          onChange={setSecret}
        />
      </div>
      <Disclosure summary="More options">
        <div className="grid grid-cols-2 gap-3">
          <Select
            label="Send the secret"
            value={client.clientAuth ?? 'basic'}
            options={[...secretPlaces]}
            onChange={(clientAuth) => edit({ clientAuth })}
          />
          <TextField
            label="Audience"
            value={client.audience ?? ''}
            onChange={(audience) => edit({ audience })}
          />
          {client.flow === 'authorizationCode' && (
            <TextField
              type="number"
              min={1}
              max={65_535}
              label="Redirect port"
              placeholder="Any free one"
              hint={`The redirect address is http://127.0.0.1:${client.port ?? 'PORT'}/callback`}
              value={String(client.port ?? '')}
              onChange={(port) => edit({ port: Number(port) || undefined })}
            />
          )}
        </div>
      </Disclosure>
      <ClearTextWarning address={address} />
      {prompt?.scheme === scheme.name && <Prompt prompt={prompt} onCancel={() => report(cancel())} />}
    </InlineForm>
  );
}
