import { Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { VariableSets } from '#shared/api/scenarios';
import { fail } from '#shared/problem';
import { readAssignments } from '#shared/variables';
import { call } from '../api/client';
import { Button } from '../ui/button';
import { confirm, FormDialog } from '../ui/dialog';
import { TextField } from '../ui/field';
import { TextArea } from '../ui/text-area';
import { useScenarios } from './store';

function askToDelete(name: string) {
  confirm({
    title: 'Delete this variable set?',
    description: `“${name}” is deleted from the workspace. This cannot be undone.`,
    action: 'Delete',
    danger: true,
    onSubmit: () => call('variables.save', { name }),
  });
}

/** Edits the set with this name, or with none makes a new one. */
export function VariablesDialog({ sets, name }: { sets: VariableSets; name?: string }) {
  const saved = (name && sets[name]) || {};
  const [newName, setNewName] = useState('');
  const [lines, setLines] = useState(
    Object.entries(saved)
      .map((entry) => entry.join('='))
      .join('\n'),
  );

  async function save() {
    const variableSet = name ?? newName.trim();
    if (!name && Object.keys(sets).some((each) => each.toLowerCase() === variableSet.toLowerCase()))
      fail(
        'invalid-input',
        `There is a set named "${variableSet}" already.`,
        'Edit it, or choose another name.',
      );
    await call('variables.save', { name: variableSet, values: readAssignments(lines.split('\n')) });
    useScenarios.setState({ variableSet });
  }

  return (
    <FormDialog
      title={name ? `Variables: ${name}` : 'New variable set'}
      description="A value takes the place of its {{name}} in a scenario. Variables are exported, so keep secrets in the Auth tab."
      action="Save"
      onSubmit={save}
    >
      {!name && <TextField label="Name" placeholder="staging" value={newName} onChange={setNewName} />}
      <TextArea
        label="Variables, one a line"
        placeholder={'url=https://staging.example.com\ncustomer=C-1001'}
        value={lines}
        onChange={setLines}
      />
      {name && (
        <Button small variant="ghost" icon={Trash2} className="self-start" onClick={() => askToDelete(name)}>
          Delete this set…
        </Button>
      )}
    </FormDialog>
  );
}
