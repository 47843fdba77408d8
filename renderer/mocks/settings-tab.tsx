import { useState } from 'react';
import { protocolLabel } from '#shared/a2a/protocol';
import type { Mock, MockNacos } from '#shared/api/mocks';
import { mockCredential } from '#shared/mock';
import { isLoopbackHost } from '#shared/url';
import { useAction } from '../api/action';
import { useQuery } from '../api/query';
import { Button } from '../ui/button';
import { Checkbox, Select, TextField } from '../ui/field';
import { Form } from '../ui/form';
import { Facts, Page, Section } from '../ui/layout';
import { ProblemView } from '../ui/problem';
import { toast } from '../ui/toast';
import { configure } from './actions';
import { readWhole } from './numbers';

const registrations: { value: NonNullable<MockNacos['register']> | ''; label: string }[] = [
  { value: 'service', label: 'As a plain service' },
  { value: 'a2a', label: 'In the A2A registry' },
  { value: '', label: 'Not at all' },
];

function NacosFields({ nacos, onChange }: { nacos: MockNacos; onChange(nacos: MockNacos): void }) {
  const connections = useQuery('registries.list', {}, ['registries']).data ?? [];
  const bind = (key: 'service' | 'ip' | 'config') => ({
    value: nacos[key] ?? '',
    onChange: (text: string) => onChange({ ...nacos, [key]: text || undefined }),
  });
  const isGone = nacos.registryId && !connections.some(({ id }) => id === nacos.registryId);
  return (
    <div className="grid grid-cols-2 gap-3">
      <Select
        label="Connection"
        hint={connections.length === 0 && 'Add one under Registries first.'}
        value={nacos.registryId}
        onChange={(registryId) => onChange({ ...nacos, registryId })}
        options={[
          { value: '', label: 'None' },
          ...connections.map(({ id, name, namespace }) => ({ value: id, label: `${name} / ${namespace}` })),
          ...(isGone ? [{ value: nacos.registryId, label: 'A connection that was removed' }] : []),
        ]}
      />
      {nacos.registryId && (
        <>
          <Select
            label="Register"
            options={registrations}
            value={nacos.register ?? ''}
            onChange={(register) => onChange({ ...nacos, register: register || undefined })}
          />
          {nacos.register === 'service' && (
            <TextField label="Service name" placeholder="From the card" {...bind('service')} />
          )}
          {nacos.register && (
            <TextField label="Address to register" placeholder="The one it listens on" {...bind('ip')} />
          )}
          <TextField
            className="col-span-2"
            label="Config with the card and the replies"
            placeholder="None"
            hint="A data id, or GROUP@@dataId. The mock reloads when it changes."
            {...bind('config')}
          />
        </>
      )}
    </div>
  );
}

export function SettingsTab({ mock: { id, settings, status } }: { mock: Mock }) {
  const [port, setPort] = useState(String(settings.port ?? ''));
  const [host, setHost] = useState(settings.host ?? '');
  const [anyCredential, setAnyCredential] = useState(Boolean(settings.anyCredential));
  const [nacos, setNacos] = useState<MockNacos>(settings.nacos ?? { registryId: '', register: 'service' });
  const save = useAction(async () => {
    await configure(id, {
      port: readWhole(port, 'The port') ?? null,
      host: host.trim() || null,
      anyCredential,
      nacos: nacos.registryId ? nacos : null,
    });
    toast({ message: 'The settings are saved.' });
  });
  const isExposed = host.trim() !== '' && !isLoopbackHost(host.trim());

  return (
    <Page label="Settings">
      {status && (
        <Section title="Serving">
          <Facts
            rows={[
              ...status.endpoints.map(
                (each) =>
                  [protocolLabel(each), each.url + (each.tenant ? ` (tenant ${each.tenant})` : '')] as const,
              ),
              ['In Nacos', status.registeredAs],
            ]}
          />
        </Section>
      )}
      <Form className="flex flex-col gap-6" onSubmit={save.run}>
        <Section title="Access">
          <div className="grid grid-cols-2 gap-3">
            <TextField
              label="Listen on"
              placeholder="127.0.0.1"
              value={host}
              onChange={setHost}
              hint={
                isExposed &&
                'Anyone who reaches this address can call the mock, and make it post to webhooks.'
              }
            />
            <TextField
              label="Port"
              placeholder="The last one, if it is free"
              inputMode="numeric"
              value={port}
              onChange={setPort}
            />
          </div>
          <Checkbox
            label="Take any credential"
            hint={`Where the card or a fault demands one, it otherwise takes only ${mockCredential}.`}
            value={anyCredential}
            onChange={setAnyCredential}
          />
        </Section>
        <Section
          title="Nacos"
          text="A registered mock sends heartbeats while it runs, and leaves when it stops."
        >
          <NacosFields nacos={nacos} onChange={setNacos} />
        </Section>
        {save.problem && <ProblemView problem={save.problem} />}
        <Button type="submit" variant="primary" className="self-start" busy={save.busy}>
          Save the settings
        </Button>
      </Form>
    </Page>
  );
}
