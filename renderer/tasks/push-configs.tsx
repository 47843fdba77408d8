import { Trash2 } from 'lucide-react';
import { useState } from 'react';
import { supports } from '#shared/a2a/codecs/index';
import type { PushConfig } from '#shared/a2a/model';
import type { Endpoint } from '#shared/a2a/protocol';
import { useAction } from '../api/action';
import { call } from '../api/client';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { Capped } from '../ui/capped';
import { confirm, FormDialog, openDialog, prompt } from '../ui/dialog';
import { Section } from '../ui/layout';
import { ProblemView } from '../ui/problem';
import { PushFields, type PushForm } from './push-fields';

function AddDialog({ onSubmit }: { onSubmit(config: PushConfig): unknown }) {
  const [form, setForm] = useState<PushForm>({
    pushUrl: '',
    pushId: '',
    pushToken: '',
    pushScheme: '',
    pushCredentials: '',
  });
  const typed = (name: keyof typeof form) => form[name].trim() || undefined;

  function submit() {
    const credentials = typed('pushCredentials');
    const authentication =
      (credentials ?? typed('pushScheme'))
        ? { scheme: typed('pushScheme') ?? 'Bearer', credentials }
        : undefined;
    return onSubmit({
      url: form.pushUrl.trim(),
      id: typed('pushId'),
      token: typed('pushToken'),
      authentication,
    });
  }

  return (
    <FormDialog
      title="Add a push config"
      description="The agent posts this task’s updates to your webhook. The token and the credentials are not saved here."
      action="Add"
      onSubmit={submit}
    >
      <PushFields form={form} onChange={setForm} />
    </FormDialog>
  );
}

export function PushConfigs({
  agentId,
  taskId,
  endpoint,
}: {
  agentId: string;
  taskId: string;
  endpoint: Endpoint;
}) {
  const [configs, setConfigs] = useState<PushConfig[]>();
  const task = { agentId, taskId };
  const without = (id?: string) => (configs ?? []).filter((other) => other.id !== id);
  const keep = ({ config }: { config: PushConfig }) => setConfigs([...without(config.id), config]);
  const list = useAction(async () => setConfigs((await call('push.list', task)).configs));

  function get() {
    prompt({
      title: 'Get a push config',
      label: 'Configuration id',
      initial: taskId,
      action: 'Get',
      onSubmit: async (configId) => keep(await call('push.get', { ...task, configId })),
    });
  }

  function remove({ id, url }: PushConfig) {
    confirm({
      title: 'Delete this push config?',
      description: `The agent stops posting to ${url}.`,
      action: 'Delete',
      danger: true,
      async onSubmit() {
        await call('push.delete', { ...task, configId: id ?? taskId });
        setConfigs(without(id));
      },
    });
  }

  if (!supports(endpoint, 'createPush')) return null;
  const add = async (config: PushConfig) => keep(await call('push.create', { ...task, config }));
  return (
    <Section title="Push configs">
      <div className="flex gap-1.5">
        {supports(endpoint, 'listPush') && (
          <Button small busy={list.busy} onClick={list.run}>
            List configs
          </Button>
        )}
        <Button small onClick={get}>
          Get by id…
        </Button>
        <Button small onClick={() => openDialog(<AddDialog onSubmit={add} />)}>
          New config…
        </Button>
      </div>
      {list.problem && <ProblemView problem={list.problem} />}
      {configs?.length === 0 && <p className="text-muted">The task has no push config.</p>}
      <div className="divide-y rounded-lg border empty:hidden">
        <Capped items={configs ?? []}>
          {(config) => (
            <div className="flex items-center gap-2 py-1.5 pr-1.5 pl-3">
              <div className="min-w-0 flex-1">
                <p className="wire wrap-anywhere">{config.url}</p>
                <p className="truncate text-sm text-muted">{config.id}</p>
              </div>
              {config.token && <Badge>token</Badge>}
              {config.authentication && <Badge>{config.authentication.scheme}</Badge>}
              {supports(endpoint, 'deletePush') && (
                <IconButton small label="Delete the config" icon={Trash2} onClick={() => remove(config)} />
              )}
            </div>
          )}
        </Capped>
      </div>
    </Section>
  );
}
