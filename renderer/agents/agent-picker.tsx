import { useState } from 'react';
import type { AgentSummary } from '#shared/api/agents';
import { useQuery } from '../api/query';
import { closeDialog, Dialog } from '../ui/dialog';
import { Input } from '../ui/field';
import { Pending } from '../ui/states';
import { shortSource } from './source';

const offered = 50;

export function AgentPicker({ title, onPick }: { title: string; onPick(agent: AgentSummary): void }) {
  const [query, setQuery] = useState('');
  const { data, problem } = useQuery('agents.list', { query, offset: 0, limit: offered }, ['agents']);
  return (
    <Dialog title={title}>
      <div className="px-4 py-2">
        <Input
          aria-label="Find an agent"
          placeholder="Name, skill or tag"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
      </div>
      <div className="flex flex-col overflow-y-auto px-2 pb-3">
        {!data && <Pending problem={problem} />}
        {data?.items.map((agent) => (
          <button
            key={agent.id}
            type="button"
            className="flex shrink-0 items-baseline justify-between gap-3 rounded-md px-2 py-1.5 text-left hover:bg-hover"
            onClick={() => {
              onPick(agent);
              closeDialog();
            }}
          >
            <span className="truncate font-medium">{agent.name}</span>
            <span className="max-w-1/2 shrink-0 truncate text-sm text-muted">
              {shortSource(agent.source)}
            </span>
          </button>
        ))}
        {data?.total === 0 && <p className="p-2 text-muted">No saved agent matches. Discover one first.</p>}
        {data && data.total > offered && <p className="p-2 text-muted">Type to find the others.</p>}
      </div>
    </Dialog>
  );
}
