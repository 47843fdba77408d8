import { Activity, SearchX } from 'lucide-react';
import type { TrafficFilter } from '#shared/api/traffic';
import { formatDuration } from '#shared/format';
import { useQuery } from '../api/query';
import { PagedList, usePaging } from '../ui/paged-list';
import { Empty } from '../ui/states';
import { formatTime } from '../ui/time';
import { FindingMark } from './finding-mark';
import { ExchangeStatus } from './status';

interface Props {
  filter: TrafficFilter;
  selectedId?: number;
  onSelect(exchangeId: number): void;
}

export const exchangeRowHeight = 30;

export function ExchangeList({ filter, selectedId, onSelect }: Props) {
  const paging = usePaging();
  const exchanges = useQuery('traffic.list', { ...filter, ...paging.range }, ['traffic']);
  const isNarrowed = filter.status || filter.method || filter.binding || filter.hasFindings;
  return (
    <PagedList
      label="Exchanges"
      paging={paging}
      query={exchanges}
      rowHeight={exchangeRowHeight}
      isSelected={({ id }) => id === selectedId}
      onSelect={({ id }) => onSelect(id)}
      empty={
        isNarrowed ? (
          <Empty icon={SearchX} title="No exchange passes this filter" />
        ) : (
          <Empty
            icon={Activity}
            title="No traffic yet"
            text="Every request and response is recorded here, as it was on the wire."
          />
        )
      }
    >
      {(exchange) => (
        <>
          <span className="flex w-12 shrink-0 @3xl:w-36">
            <ExchangeStatus exchange={exchange} />
          </span>
          <span className="min-w-20 flex-1 truncate font-medium @md:w-38 @md:flex-none">
            {exchange.purpose.label}
          </span>
          <span className="wire hidden flex-1 truncate text-muted @md:block">
            {exchange.request.url.replace(/^https?:\/\//, '')}
          </span>
          <FindingMark findings={exchange.findings} />
          <span className="hidden min-w-12 shrink-0 text-right text-muted tabular-nums @sm:block">
            {exchange.timing.end !== undefined && formatDuration(exchange.timing.end)}
          </span>
          <span className="truncate text-muted tabular-nums">{formatTime(exchange.startedAt)}</span>
        </>
      )}
    </PagedList>
  );
}
