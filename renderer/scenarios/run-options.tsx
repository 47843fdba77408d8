import { ChevronDown } from 'lucide-react';
import type { VariableSets } from '#shared/api/scenarios';
import { Button } from '../ui/button';
import { openDialog } from '../ui/dialog';
import { Checkbox, Input } from '../ui/field';
import { Menu, MenuItem, MenuSeparator } from '../ui/menu';
import { useScenarios } from './store';
import { VariablesDialog } from './variables-dialog';

export function RunOptions({ sets, variableSet }: { sets: VariableSets; variableSet?: string }) {
  const { everyInterface, repeats } = useScenarios();
  return (
    <>
      <Menu
        trigger={
          <Button className="max-w-48">
            <span className="truncate">Variables: {variableSet ?? 'none'}</span>
            <ChevronDown className="text-muted" />
          </Button>
        }
      >
        {['', ...Object.keys(sets)].map((name) => (
          <MenuItem
            key={name}
            checked={name === (variableSet ?? '')}
            onSelect={() => useScenarios.setState({ variableSet: name })}
          >
            {name || 'None'}
          </MenuItem>
        ))}
        <MenuSeparator />
        {variableSet && (
          <MenuItem onSelect={() => openDialog(<VariablesDialog sets={sets} name={variableSet} />)}>
            Edit {variableSet}…
          </MenuItem>
        )}
        <MenuItem onSelect={() => openDialog(<VariablesDialog sets={sets} />)}>New variable set…</MenuItem>
      </Menu>
      <Checkbox
        label="All bindings"
        className="shrink-0"
        value={everyInterface}
        onChange={(on) => useScenarios.setState({ everyInterface: on })}
      />
      <span className="flex shrink-0 items-center gap-1.5">
        <Input
          aria-label="Repeats"
          inputMode="numeric"
          className="w-13! text-right"
          value={repeats}
          onChange={(event) => useScenarios.setState({ repeats: event.target.value })}
        />
        {repeats.trim() === '1' ? 'time' : 'times'}
      </span>
    </>
  );
}
