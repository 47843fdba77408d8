import { SlidersHorizontal } from 'lucide-react';
import type { Agent } from '#shared/api/agents';
import { PushFields } from '../tasks/push-fields';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { JsonEditor } from '../ui/code';
import { Disclosure } from '../ui/disclosure';
import { Checkbox, Field, Select, TextField } from '../ui/field';
import { fieldsOf } from '../ui/form';
import { Popover } from '../ui/menu';
import { countChanged, defaultOptions, type OptionsForm, readList } from './compose';
import { editDraft } from './drafts';

interface Props {
  agent: Agent;
  form: OptionsForm;
}

const followOptions: { value: OptionsForm['follow']; label: string }[] = [
  { value: '', label: 'Not at all' },
  { value: 'subscribe', label: 'By subscription' },
  { value: 'poll', label: 'By polling' },
  { value: 'push', label: 'By push, to this app’s receiver' },
];

function Fields({ agent, form }: Props) {
  const bind = fieldsOf(form, (options) => editDraft(agent.id, { options }));
  const active = readList(form.extensions) ?? [];

  function activate(uri: string, on: boolean) {
    const others = active.filter((other) => other !== uri);
    bind('extensions').onChange((on ? [...others, uri] : others).join(', '));
  }

  return (
    <div className="grid grid-cols-2 gap-3">
      <h2 className="font-semibold">Options</h2>
      <Button
        small
        variant="ghost"
        className="-my-0.5 justify-self-end"
        disabled={countChanged(form) === 0}
        onClick={() => editDraft(agent.id, { options: defaultOptions })}
      >
        Reset
      </Button>
      <TextField
        label="Accepted output modes"
        placeholder="text/plain, image/png"
        {...bind('acceptedOutputModes')}
      />
      <TextField
        label="History length"
        placeholder="The agent’s choice"
        inputMode="numeric"
        {...bind('historyLength')}
      />
      <TextField label="Task id" placeholder="Automatic" {...bind('taskId')} />
      <TextField label="Context id" placeholder="Automatic" {...bind('contextId')} />
      <Checkbox label="Leave out automatic ids" {...bind('omitIds')} />
      <Checkbox label="Return without waiting" {...bind('returnImmediately')} />
      {form.returnImmediately && (
        <Select
          className="col-span-2"
          label="Then follow the task"
          options={followOptions}
          {...bind('follow')}
        />
      )}
      <TextField label="Reference task ids" placeholder="Separated by commas" {...bind('referenceTaskIds')} />
      <TextField label="Extensions" placeholder="URIs to activate" {...bind('extensions')} />
      {agent.card.extensions.map(({ uri, required }) => (
        <Checkbox
          key={uri}
          className="col-span-2"
          label={required ? `${uri} (required)` : uri}
          value={active.includes(uri)}
          onChange={(on) => activate(uri, on)}
        />
      ))}
      <Field label="Metadata">
        <JsonEditor
          label="Metadata"
          className="h-16"
          placeholder="{}"
          text={form.metadata}
          onChange={bind('metadata').onChange}
        />
      </Field>
      <Field label="Request metadata">
        <JsonEditor
          label="Request metadata"
          className="h-16"
          placeholder="{}"
          text={form.requestMetadata}
          onChange={bind('requestMetadata').onChange}
        />
      </Field>
      {agent.endpoint?.version === 'gateway' && (
        <TextField
          className="col-span-2"
          label="Target agent id"
          placeholder={agent.source.kind === 'nacos' ? agent.source.name : undefined}
          {...bind('targetAgentId')}
        />
      )}
      <div className="col-span-2">
        <Disclosure summary={form.pushUrl ? 'Push notifications: on' : 'Push notifications'}>
          <PushFields
            form={form}
            onChange={(push) => editDraft(agent.id, { options: { ...form, ...push } })}
          />
        </Disclosure>
      </div>
    </div>
  );
}

export function Options({ agent, form }: Props) {
  const changed = countChanged(form);
  return (
    <Popover
      label="Options"
      className="w-120"
      trigger={
        <Button variant="ghost" icon={SlidersHorizontal} aria-label="Options" title="Options">
          <span className="hidden text-sm @md:inline">Options</span>
          {changed > 0 && <Badge tone="accent">{changed}</Badge>}
        </Button>
      }
    >
      <Fields agent={agent} form={form} />
    </Popover>
  );
}
