import { Plus, Search } from 'lucide-react';
import { useState } from 'react';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { DriftBadge, StaleBadge } from '../card/badges';
import { CommandItem } from '../shell/commands';
import { agentInView, goToAgent, showAgent, useNavigation } from '../shell/navigation';
import { IconButton } from '../ui/button';
import { useFocusTarget } from '../ui/focus';
import { Menu, MenuSeparator } from '../ui/menu';
import { PagedList, usePaging } from '../ui/paged-list';
import { report } from '../ui/toast';
import { ReachabilityMark } from './reachability';
import { shortSource } from './source';

export function AgentList() {
  const [filter, setFilter] = useState('');
  const filterField = useFocusTarget<HTMLInputElement>('filter');
  const selectedId = useNavigation(agentInView);
  const paging = usePaging();
  const query = filter.trim();
  const agents = useQuery('agents.list', { query, ...paging.range }, ['agents']);
  const position = useQuery('agents.position', selectedId && !query ? { agentId: selectedId } : undefined, [
    'agents',
  ]);

  // Asked afresh: after quick typing, the list is still that of an earlier filter.
  async function openFirst() {
    const [first] = (await call('agents.list', { query, offset: 0, limit: 1 })).items;
    if (first) goToAgent(first.id);
  }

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
          onKeyDown={(event) => event.key === 'Enter' && report(openFirst())}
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
        onEnter={({ id }) => goToAgent(id)}
        reveal={position.stale ? undefined : position.data}
        empty={<p className="flex-1 px-2.5 py-1 text-muted">{filter ? 'No agent matches.' : 'None yet.'}</p>}
      >
        {({ name, source, reachability, contactedAt, drift, refreshedAt }) => (
          <>
            <span className="min-w-0 flex-1" title={name}>
              <span className="block truncate font-medium">{name}</span>
              <span className="block truncate text-xs text-muted">{shortSource(source)}</span>
            </span>
            {drift ? <DriftBadge drift={drift} short /> : <StaleBadge agent={{ source, refreshedAt }} />}
            <span className="-order-1 -mt-4">
              <ReachabilityMark agent={{ reachability, contactedAt }} />
            </span>
          </>
        )}
      </PagedList>
    </>
  );
}
