import { useMemo, useState } from 'react';
import type { Agent } from '#shared/api/agents';
import type { TrafficFilter } from '#shared/api/traffic';
import { useQuery } from '../api/query';
import { runCommand } from '../shell/commands';
import { Button } from '../ui/button';
import type { WireRef } from '../ui/inspect';
import { PageHeader } from '../ui/page-header';
import { Split } from '../ui/split';
import { ExchangeList } from './exchange-list';
import { ExchangeView } from './exchange-view';
import { FilterBar } from './filter-bar';
import { SearchHits } from './search-hits';

/** Shows the latest exchange until the user picks one. */
function Traffic({ agentId }: { agentId?: string }) {
  const [filter, setFilter] = useState<TrafficFilter>({ agentId });
  const [typed, setTyped] = useState('');
  const [picked, setPicked] = useState<WireRef>();
  const query = typed.trim();
  const latestId = useQuery('traffic.list', { ...filter, offset: 0, limit: 1 }, ['traffic']).data?.items[0]
    ?.id;
  const latest = useMemo(() => (latestId ? { exchangeId: latestId } : undefined), [latestId]);
  const at = query ? picked : latest && (picked ?? latest);

  function narrow(change: TrafficFilter) {
    setFilter({ ...filter, ...change });
    setPicked(undefined);
  }

  const shared = { filter, selectedId: at?.exchangeId };
  const list = query ? (
    <SearchHits {...shared} query={query} onSelect={setPicked} />
  ) : (
    <ExchangeList
      key={JSON.stringify(filter)}
      {...shared}
      onSelect={(exchangeId) => setPicked({ exchangeId })}
    />
  );
  return (
    <>
      <FilterBar filter={filter} query={typed} choosesAgent={!agentId} onFilter={narrow} onQuery={setTyped} />
      <Split id="traffic" size="48%" first={list} second={at && <ExchangeView at={at} />} />
    </>
  );
}

export function TrafficTab({ agent }: { agent: Agent }) {
  return <Traffic key={agent.id} agentId={agent.id} />;
}

export function TrafficPage() {
  return (
    <>
      <PageHeader title="All traffic">
        <Button variant="ghost" onClick={() => runCommand('workspace.prune')}>
          Prune…
        </Button>
      </PageHeader>
      <Traffic />
    </>
  );
}
