import { ChevronDown, Download, X } from 'lucide-react';
import { bindingLabel, bindings } from '#shared/a2a/protocol';
import type { TrafficFilter } from '#shared/api/traffic';
import { AgentName } from '../agents/agent-name';
import { AgentPicker } from '../agents/agent-picker';
import { useQuery } from '../api/query';
import { Button, IconButton } from '../ui/button';
import { openDialog } from '../ui/dialog';
import { Input } from '../ui/field';
import { Menu, MenuItem } from '../ui/menu';
import { report } from '../ui/toast';
import { exportHar } from './exchange-menu';

type Options<Value> = (readonly [value: Value, title: string])[];

const statuses: Options<NonNullable<TrafficFilter['status']>> = [
  ['ok', 'Succeeded'],
  ['redirect', 'Redirected'],
  ['error', 'Error'],
  ['failed', 'Broke off'],
  ['open', 'Live'],
];

interface ChoiceProps<Value> {
  name: string;
  value?: Value;
  options: Options<Value>;
  onChange(value: Value | undefined): void;
}

function Choice<Value extends string>({ name, value, options, onChange }: ChoiceProps<Value>) {
  const chosen = options.find(([each]) => each === value)?.[1] ?? value;
  const trigger = (
    <Button small variant={chosen ? 'plain' : 'ghost'}>
      <span className="max-w-48 truncate">{chosen ? `${name}: ${chosen}` : name}</span>
      <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuItem checked={value === undefined} onSelect={() => onChange(undefined)}>
        Any
      </MenuItem>
      {options.map(([each, title]) => (
        <MenuItem key={each} checked={each === value} onSelect={() => onChange(each)}>
          {title}
        </MenuItem>
      ))}
    </Menu>
  );
}

/** A workspace can have thousands, which is too many for a menu. */
function AgentChoice({
  agentId,
  onChange,
}: {
  agentId?: string;
  onChange(agentId: string | undefined): void;
}) {
  const pick = () =>
    openDialog(<AgentPicker title="Show the traffic of" onPick={({ id }) => onChange(id)} />);
  return (
    <>
      <Button small variant={agentId ? 'plain' : 'ghost'} onClick={pick}>
        <span className="max-w-48 truncate">
          Agent
          {agentId && (
            <>
              : <AgentName agentId={agentId} />
            </>
          )}
        </span>
        <ChevronDown />
      </Button>
      {agentId && <IconButton small label="Show every agent" icon={X} onClick={() => onChange(undefined)} />}
    </>
  );
}

interface Props {
  filter: TrafficFilter;
  query: string;
  choosesAgent: boolean;
  onFilter(change: TrafficFilter): void;
  onQuery(query: string): void;
}

export function FilterBar({ filter, query, choosesAgent, onFilter, onQuery }: Props) {
  const methods = useQuery('traffic.methods', { agentId: filter.agentId }, ['traffic']).data ?? [];
  return (
    <search
      aria-label="Traffic"
      className="flex shrink-0 flex-wrap items-center gap-1 border-b py-1.5 pr-2 pl-3"
    >
      <div className="mr-1 max-w-72 min-w-40 flex-1">
        <Input
          type="search"
          aria-label="Search traffic"
          placeholder="Search URLs, headers and bodies"
          value={query}
          onChange={(event) => onQuery(event.target.value)}
        />
      </div>
      {choosesAgent && <AgentChoice agentId={filter.agentId} onChange={(agentId) => onFilter({ agentId })} />}
      <Choice
        name="Status"
        value={filter.status}
        options={statuses}
        onChange={(status) => onFilter({ status })}
      />
      <Choice
        name="Method"
        value={filter.method}
        options={methods.map((each) => [each, each])}
        onChange={(method) => onFilter({ method })}
      />
      <Choice
        name="Binding"
        value={filter.binding}
        options={bindings.map((each) => [each, bindingLabel(each)])}
        onChange={(binding) => onFilter({ binding })}
      />
      <Button
        small
        variant="ghost"
        aria-pressed={Boolean(filter.hasFindings)}
        onClick={() => onFilter({ hasFindings: !filter.hasFindings || undefined })}
      >
        Has findings
      </Button>
      <IconButton
        small
        className="ml-auto"
        label="Export all that pass the filter as HAR"
        icon={Download}
        disabled={query.trim() !== ''}
        onClick={() => report(exportHar(filter))}
      />
    </search>
  );
}
