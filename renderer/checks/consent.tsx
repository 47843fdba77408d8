import { useState } from 'react';
import type { Agent } from '#shared/api/agents';
import { choosePrompts, type RunSummary } from '#shared/conformance';
import { fail } from '#shared/problem';
import { FormDialog } from '../ui/dialog';
import { Disclosure } from '../ui/disclosure';
import { TextField } from '../ui/field';
import { fieldsOf } from '../ui/form';
import { check } from './store';

export const consentText =
  'The probes send about 35 messages on each interface, which can cost money or trigger real actions. Afterwards they cancel the tasks and delete the push configs that they made, and nothing else.';

function readSeconds(typed: string): number | undefined {
  if (typed.trim() === '') return undefined;
  const seconds = Number(typed);
  return seconds > 0 && seconds <= 86_400
    ? seconds
    : fail('invalid-input', 'The time to wait must be a number of seconds, at most 86400.');
}

interface Props {
  agent: Agent;
  /** Its prompts are offered again. */
  earlier?: RunSummary;
  /** Only the failures of `earlier`. */
  rerun?: boolean;
}

export function ConsentDialog({ agent: { id: agentId, name, card }, earlier, rerun }: Props) {
  const [prompts, setPrompts] = useState(earlier?.prompts ?? choosePrompts(card));
  const [seconds, setSeconds] = useState('');
  const [other, setOther] = useState<Record<string, string>>({});
  const field = fieldsOf(prompts, setPrompts);

  function submit() {
    if (prompts.usual.trim() === '') fail('invalid-input', 'The probes need a prompt to send.');
    const filled = Object.entries(other).filter(([, value]) => value.trim() !== '');
    void check({
      agentId,
      allowTasks: true,
      prompts,
      timeoutSeconds: readSeconds(seconds),
      otherIdentity: filled.length > 0 ? Object.fromEntries(filled) : undefined,
      rerunOf: rerun ? earlier?.id : undefined,
    });
  }

  return (
    <FormDialog
      title={`Make tasks on ${name}?`}
      description={consentText}
      action="Allow and run"
      onSubmit={submit}
    >
      <TextField
        label="Prompt"
        hint="Something harmless that the agent answers quickly."
        {...field('usual')}
      />
      <TextField
        label="Long prompt"
        hint="Keeps a task running, to cancel and subscribe to."
        {...field('long')}
      />
      <TextField label="Input prompt" hint="Makes the agent ask a question." {...field('input')} />
      <Disclosure summary="More options">
        <TextField
          label="Seconds to wait"
          placeholder="10 for a read, 30 for a task"
          value={seconds}
          onChange={setSeconds}
        />
        {card.securitySchemes
          .filter(({ kind }) => kind !== 'mutualTls' && kind !== 'unknown')
          .map((scheme) => (
            <TextField
              key={scheme.name}
              type="password"
              label={`Second identity: ${scheme.name}`}
              hint="Of someone who must not see your tasks. It is not saved."
              value={other[scheme.name] ?? ''}
              onChange={(value) => setOther({ ...other, [scheme.name]: value })}
            />
          ))}
      </Disclosure>
    </FormDialog>
  );
}
