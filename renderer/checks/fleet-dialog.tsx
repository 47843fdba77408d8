import { useState } from 'react';
import { plural } from '#shared/format';
import { FormDialog, openDialog } from '../ui/dialog';
import { Checkbox, TextField } from '../ui/field';
import { report } from '../ui/toast';
import { consentText } from './consent';
import { checkAll } from './store';

interface Props {
  count: number;
  /** Saves the agents of a scan, and gives their ids. Without it, every saved agent is checked. */
  add?(): Promise<string[]>;
}

function FleetDialog({ count, add }: Props) {
  const [allowTasks, setAllowTasks] = useState(false);
  const [usual, setUsual] = useState('');
  const submit = async () => report(checkAll({ agentIds: await add?.(), allowTasks, prompts: { usual } }));
  return (
    <FormDialog
      title={`Check ${plural(count, 'agent')}`}
      description={`${add ? 'They are added to the workspace first. ' : ''}Each is probed on every interface, with its own credentials. By default the probes only read.`}
      action="Check"
      onSubmit={submit}
    >
      <Checkbox
        label="Allow tasks on all of them"
        hint={consentText}
        value={allowTasks}
        onChange={setAllowTasks}
      />
      {allowTasks && (
        <TextField
          label="Prompt"
          placeholder="The examples of each agent's skills"
          value={usual}
          onChange={setUsual}
        />
      )}
    </FormDialog>
  );
}

export function askToCheck(count: number, add?: Props['add']) {
  openDialog(<FleetDialog count={count} add={add} />);
}
