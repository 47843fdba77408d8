import { useState } from 'react';
import { bindingLabel, bindingsOf, type Endpoint, versions } from '#shared/a2a/protocol';
import { FormDialog } from '../ui/dialog';
import { Select, TextField } from '../ui/field';
import { withVersion } from './endpoints';

interface Props {
  title: string;
  description: string;
  action: string;
  initial: Endpoint;
  onSubmit(endpoint: Endpoint): unknown;
}

export function EndpointDialog({ initial, onSubmit, ...form }: Props) {
  const [endpoint, setEndpoint] = useState(initial);
  const submit = () =>
    onSubmit({ ...endpoint, url: endpoint.url.trim(), tenant: endpoint.tenant?.trim() || undefined });
  return (
    <FormDialog {...form} onSubmit={submit}>
      <TextField
        required
        label="Endpoint URL"
        placeholder="http://localhost:9999/a2a"
        value={endpoint.url}
        onChange={(url) => setEndpoint({ ...endpoint, url })}
      />
      <div className="grid grid-cols-3 gap-3">
        <Select
          label="Binding"
          options={bindingsOf(endpoint.version).map((value) => ({ value, label: bindingLabel(value) }))}
          value={endpoint.binding}
          onChange={(binding) => setEndpoint({ ...endpoint, binding })}
        />
        <Select
          label="Version"
          options={versions.map((value) => ({ value, label: value }))}
          value={endpoint.version}
          onChange={(version) => setEndpoint(withVersion(endpoint, version))}
        />
        <TextField
          label="Tenant"
          placeholder="None"
          value={endpoint.tenant ?? ''}
          onChange={(tenant) => setEndpoint({ ...endpoint, tenant })}
        />
      </div>
    </FormDialog>
  );
}
