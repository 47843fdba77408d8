import { useState } from 'react';
import type { NetworkStatus, ProxySettings } from '#shared/api/network';
import { call } from '../api/client';
import { Checkbox, Select, TextField } from '../ui/field';
import { toast } from '../ui/toast';
import { InlineForm } from './inline-form';

const modes: { value: ProxySettings['mode']; label: string }[] = [
  { value: 'auto', label: 'Automatic' },
  { value: 'manual', label: 'Set by hand' },
  { value: 'none', label: 'No proxy' },
];

function automaticChoice({ proxyVariables, followsSystemProxy }: NetworkStatus): string {
  if (proxyVariables.length > 0) return `Follows ${proxyVariables.join(' and ')}, apart from NO_PROXY.`;
  return followsSystemProxy
    ? 'Follows the system’s settings.'
    : 'HTTPS_PROXY and HTTP_PROXY are not set, so there is none.';
}

export function ProxyForm({ status }: { status: NetworkStatus }) {
  const [proxy, setProxy] = useState(status.proxy);
  const [password, setPassword] = useState('');
  const edit = (change: Partial<ProxySettings>) => setProxy({ ...proxy, ...change });

  async function save() {
    await call('network.setProxy', { proxy, password: password || undefined });
    setPassword('');
    toast({ message: 'The proxy setting is saved.' });
  }

  return (
    <InlineForm action="Save proxy" onSubmit={save}>
      <div className="grid grid-cols-2 gap-3">
        <Select
          label="Mode"
          className="col-span-2"
          hint={proxy.mode === 'auto' && automaticChoice(status)}
          value={proxy.mode}
          options={modes}
          onChange={(mode) => edit({ mode })}
        />
        {proxy.mode === 'manual' && (
          <>
            <TextField
              required
              label="Proxy address"
              placeholder="http://proxy.example.com:3128"
              value={proxy.url ?? ''}
              onChange={(url) => edit({ url })}
            />
            <TextField
              label="Bypass for"
              placeholder="example.com, 10.0.0.5"
              value={proxy.bypass ?? ''}
              onChange={(bypass) => edit({ bypass })}
            />
            <TextField
              label="User name"
              value={proxy.username ?? ''}
              onChange={(username) => edit({ username })}
            />
            <TextField
              type="password"
              label="Password"
              placeholder={status.hasProxyPassword ? 'The saved one' : ''}
              value={password}
              onChange={setPassword}
            />
            <Checkbox
              label="Use it for localhost too"
              value={proxy.includesLoopback ?? false}
              onChange={(includesLoopback) => edit({ includesLoopback })}
            />
          </>
        )}
      </div>
    </InlineForm>
  );
}
