import { useMemo, useState } from 'react';
import type { Agent } from '#shared/api/agents';
import { useQuery } from '../api/query';
import { runCommand } from '../shell/commands';
import { Button } from '../ui/button';
import { Split } from '../ui/layout';
import { ExchangeList } from './exchange-list';
import { ExchangeView } from './exchange-view';

/** Shows the latest exchange until the user picks one. */
function Traffic({ agentId }: { agentId?: string }) {
  const [pickedId, setPickedId] = useState<number>();
  const latest = useQuery('traffic.list', { agentId, offset: 0, limit: 1 }, ['traffic']).data?.items[0];
  const exchangeId = latest && (pickedId ?? latest.id);
  const at = useMemo(() => (exchangeId ? { exchangeId } : undefined), [exchangeId]);
  return (
    <Split
      id="traffic"
      size="48%"
      first={<ExchangeList filter={{ agentId }} selectedId={exchangeId} onSelect={setPickedId} />}
      second={at && <ExchangeView at={at} />}
    />
  );
}

export function TrafficTab({ agent }: { agent: Agent }) {
  return <Traffic agentId={agent.id} />;
}

export function TrafficPage() {
  return (
    <>
      <div className="flex h-11 shrink-0 items-center justify-between border-b pr-2 pl-4">
        <h1 className="text-lg font-semibold">All traffic</h1>
        <Button variant="ghost" onClick={() => runCommand('workspace.prune')}>
          Prune…
        </Button>
      </div>
      <Traffic />
    </>
  );
}
