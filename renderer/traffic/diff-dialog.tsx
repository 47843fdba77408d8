import type { Exchange } from '#shared/api/traffic';
import { useQuery } from '../api/query';
import { CodeDiff } from '../ui/code';
import { Dialog, openDialog } from '../ui/dialog';
import { Pending } from '../ui/states';
import { formatTime } from '../ui/time';
import { ExchangeStatus } from './status';

function Caption({ exchange }: { exchange?: Exchange }) {
  return (
    <div className="flex min-w-0 flex-1 items-center gap-2 px-4 py-2">
      {exchange && (
        <>
          <ExchangeStatus exchange={exchange} />
          <span className="truncate font-medium">{exchange.purpose.label}</span>
          <span className="text-muted">{formatTime(exchange.startedAt)}</span>
        </>
      )}
    </div>
  );
}

function useSide(exchangeId: number) {
  const exchange = useQuery('traffic.get', { exchangeId }).data;
  return { exchange, ...useQuery('traffic.transcript', { exchangeId }) };
}

function DiffDialog({ beforeId, afterId }: { beforeId: number; afterId: number }) {
  const before = useSide(beforeId);
  const after = useSide(afterId);
  return (
    <Dialog title="Compare exchanges" className="h-[76vh] w-300">
      <div className="flex shrink-0 border-b text-sm">
        <Caption exchange={before.exchange} />
        <Caption exchange={after.exchange} />
      </div>
      {before.data && after.data ? (
        <CodeDiff subject="Exchange" before={before.data} after={after.data} />
      ) : (
        <Pending problem={before.problem ?? after.problem} />
      )}
    </Dialog>
  );
}

/** The older one goes on the left. */
export function compareExchanges(...ids: [number, number]) {
  openDialog(<DiffDialog beforeId={Math.min(...ids)} afterId={Math.max(...ids)} />);
}
