import { Plus, Search } from 'lucide-react';
import { useState } from 'react';
import type { AgentSource } from '#shared/api/agents';
import { useQuery } from '../api/query';
import { DriftBadge, StaleBadge } from '../card/badges';
import { CommandItem } from '../shell/commands';
import { agentInView, showAgent, useNavigation } from '../shell/navigation';
import { IconButton } from '../ui/button';
import { useFocusTarget } from '../ui/focus';
import { Menu, MenuSeparator } from '../ui/menu';
import { PagedList, usePaging } from '../ui/paged-list';
import { sourceLabel } from './actions';
import { ReachabilityMark } from './reachability';

/** The part that tells one agent from the next comes first, since the end may be cut off. */
function shortSource(source: AgentSource): string {
  if (source.kind === 'nacos') return `${source.name} · Nacos ${source.namespace}`;
  return sourceLabel(source).replace(/^https?:\/\/|\/(\.well-known\/.*)?$/g, '');
}

export function AgentList() {
  const [filter, setFilter] = useState('');
  const filterField = useFocusTarget<HTMLInputElement>('filter');
  const selectedId = useNavigation(agentInView);
  const paging = usePaging();
  const agents = useQuery('agents.list', { query: filter.trim(), ...paging.range }, ['agents']);
  const first = agents.data?.items[0];

  return (
    <>
      <div className="relative flex items-center gap-1">
        <Search className="pointer-events-none absolute left-2.5 text-muted" />
        <input
          ref={filterField}
          type="search"
          aria-label="Filter agents"
          placeholder="Filter agents"
          className="h-7 min-w-0 flex-1 rounded-md bg-hover pr-1 pl-8"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
          onKeyDown={(event) => event.key === 'Enter' && first && showAgent(first.id)}
        />
        <Menu trigger={<IconButton label="New agent" icon={Plus} />}>
          <CommandItem id="agent.addFile" />
          <CommandItem id="agent.addText" />
          <CommandItem id="agent.addEndpoint" />
          <CommandItem id="fleet.importList" />
          <CommandItem id="fleet.connect" />
          <MenuSeparator />
          <CommandItem id="agent.addDemo" />
        </Menu>
      </div>
      <h2 className="mt-2 px-2.5 text-xs font-medium text-muted">
        Agents <span className="ml-1 font-normal">{agents.data?.total || ''}</span>
      </h2>
      <PagedList
        label="Agents"
        paging={paging}
        query={agents}
        rowHeight={46}
        rowClassName="rounded-md aria-selected:bg-active"
        isSelected={({ id }) => id === selectedId}
        onSelect={({ id }) => showAgent(id)}
        empty={<p className="flex-1 px-2.5 py-1 text-muted">{filter ? 'No agent matches.' : 'None yet.'}</p>}
      >
        {({ name, source, reachability, drift, refreshedAt }) => (
          <>
            <span className="min-w-0 flex-1" title={name}>
              <span className="block truncate font-medium">{name}</span>
              <span className="block truncate text-xs text-muted">{shortSource(source)}</span>
            </span>
            {drift ? <DriftBadge drift={drift} short /> : <StaleBadge agent={{ source, refreshedAt }} />}
            <span className="-order-1 -mt-4">
              <ReachabilityMark reachability={reachability} />
            </span>
          </>
        )}
      </PagedList>
    </>
  );
}
