import { CircleCheck } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { Connection, ConnectionDraft, ConnectionTest, Namespace } from '#shared/api/registries';
import { useAction } from '../api/action';
import { call, newId } from '../api/client';
import { cancelJob } from '../api/jobs';
import { useQuery } from '../api/query';
import { Button } from '../ui/button';
import { FormDialog } from '../ui/dialog';
import { Disclosure } from '../ui/disclosure';
import { Checkbox, Select, TextField } from '../ui/field';
import { requestFocus } from '../ui/focus';
import { InspectContext } from '../ui/inspect';
import { ProblemView } from '../ui/problem';
import { scan, showConnection } from './store';

type TextKey = Exclude<keyof ConnectionDraft, 'id' | 'skipTlsVerification'>;

function draftOf(connection: Connection | undefined): ConnectionDraft {
  if (!connection) return { addresses: '' };
  const { addresses, contextPath, enabled: _, scanProblems: _problems, ...rest } = connection;
  return { ...rest, addresses: addresses.join(', '), contextPath: contextPath || '/' };
}

function TestResult({ result: { problem, version, warnings } }: { result: ConnectionTest }) {
  return (
    <>
      {problem ? (
        <ProblemView problem={problem} />
      ) : (
        <p
          role="status"
          className="flex items-center gap-2.5 rounded-lg border border-ok/25 bg-ok-soft px-3 py-2.5 font-medium"
        >
          <CircleCheck className="text-ok" /> Connected to Nacos {version}.
        </p>
      )}
      {warnings.map((warning) => (
        <ProblemView key={warning.message} warning problem={warning} />
      ))}
    </>
  );
}

function namespaceOptions(namespaces: Namespace[], current: string) {
  const listed = namespaces.map(({ id, name }) => ({
    value: id,
    label: name === id ? id : `${name} (${id})`,
  }));
  return listed.some(({ value }) => value === current)
    ? listed
    : [{ value: current, label: `${current} (not found)` }, ...listed];
}

export function ConnectionDialog({ connection }: { connection?: Connection }) {
  const [draft, setDraft] = useState(() => draftOf(connection));
  const [tested, setTested] = useState<{ draft: ConnectionDraft; result: ConnectionTest }>();
  const [jobId] = useState(newId);
  const keychain = useQuery('app.keychain', draft.username ? {} : undefined).data;
  useEffect(() => () => cancelJob(jobId), [jobId]);

  const test = useAction(async () => {
    setTested(undefined);
    setTested({ draft, result: await call('registries.test', { draft, jobId }) });
  });
  const bind = (key: TextKey) => ({
    value: draft[key] ?? '',
    onChange: (value: string) => setDraft({ ...draft, [key]: value }),
  });
  const namespaces = tested?.draft.addresses === draft.addresses ? tested.result.namespaces : undefined;
  const namespace = draft.namespace?.trim() || 'public';

  async function save() {
    const { id } = await call('registries.save', { draft });
    showConnection(id);
    if (connection) return;
    void scan({ registryId: id });
    requestFocus('scan-results');
  }

  return (
    <FormDialog
      title={connection ? 'Edit connection' : 'Connect to Nacos'}
      action={connection ? 'Save' : 'Save and scan'}
      onSubmit={save}
    >
      <TextField
        autoFocus
        label="Addresses"
        placeholder="localhost:8848"
        hint="With several, separated by commas, the next takes over when one fails."
        {...bind('addresses')}
      />
      <div className="grid grid-cols-2 gap-3">
        <TextField label="User name" placeholder="None" {...bind('username')} />
        <TextField
          label="Password"
          type="password"
          placeholder={connection?.username && 'Unchanged'}
          {...bind('password')}
        />
        {keychain && !keychain.available && (
          <p className="col-span-2 -mt-2 text-sm text-muted">
            There is no keychain, so the password lasts until the app closes.
          </p>
        )}
        {namespaces ? (
          <Select
            label="Namespace"
            options={namespaceOptions(namespaces, namespace)}
            {...bind('namespace')}
            value={namespace}
          />
        ) : (
          <TextField label="Namespace" placeholder="public" {...bind('namespace')} />
        )}
        <TextField label="Group" placeholder="DEFAULT_GROUP, or * for all" {...bind('group')} />
      </div>
      <Disclosure summary="More settings">
        <div className="grid grid-cols-2 gap-3">
          <TextField label="Connection name" placeholder="Its host" {...bind('name')} />
          <TextField label="Context path" placeholder="/nacos" {...bind('contextPath')} />
        </div>
        <TextField
          label="Console address"
          placeholder="localhost:8080"
          hint="On Nacos 3, this lets a user who is no admin list the namespaces."
          {...bind('consoleAddress')}
        />
        <Checkbox
          label="Skip TLS verification for Nacos"
          value={draft.skipTlsVerification ?? false}
          onChange={(skipTlsVerification) => setDraft({ ...draft, skipTlsVerification })}
        />
      </Disclosure>
      <Button className="w-fit" busy={test.busy} onClick={test.run}>
        Test connection
      </Button>
      {test.problem && <ProblemView problem={test.problem} />}
      {/* An exchange opens in a dialog, which would take this one's place and lose what was typed. */}
      <InspectContext value={undefined}>
        {tested?.draft === draft && <TestResult result={tested.result} />}
      </InspectContext>
    </FormDialog>
  );
}
