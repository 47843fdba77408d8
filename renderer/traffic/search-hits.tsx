import { SearchX } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { SearchHit } from '#shared/api/app';
import type { TrafficFilter } from '#shared/api/traffic';
import { plural } from '#shared/format';
import { type Problem, toProblem } from '#shared/problem';
import { call } from '../api/client';
import type { WireRef } from '../ui/inspect';
import { PagedList, pageOf, usePaging } from '../ui/paged-list';
import { Empty, Pending } from '../ui/states';

const typingMs = 150;
const enoughHits = 1000;

/** Hits come a slice of the record at a time, newest first. */
function useHits(query: string, filter: TrafficFilter) {
  const [found, setFound] = useState<{
    hits: SearchHit[];
    state: 'searching' | 'done' | 'enough';
    problem?: Problem;
  }>({ hits: [], state: 'searching' });
  useEffect(() => {
    let active = true;
    async function search() {
      let hits: SearchHit[] = [];
      let next: number | undefined;
      do {
        const slice = await call('traffic.search', { ...filter, query, next });
        if (!active) return;
        hits = [...hits, ...slice.hits];
        next = slice.next;
        const unfinished = hits.length < enoughHits ? 'searching' : 'enough';
        setFound({ hits, state: next ? unfinished : 'done' });
      } while (next && hits.length < enoughHits);
    }
    const timer = setTimeout(
      () =>
        search().catch((error) => active && setFound({ hits: [], state: 'done', problem: toProblem(error) })),
      typingMs,
    );
    return () => {
      active = false;
      clearTimeout(timer);
    };
  }, [query, filter]);
  return found;
}

interface Props {
  query: string;
  filter: TrafficFilter;
  selectedId?: number;
  onSelect(at: WireRef): void;
}

const notes = { searching: ' so far', done: '', enough: '. Narrow the search to reach older ones' };

export function SearchHits({ query, filter, selectedId, onSelect }: Props) {
  const { hits, state, problem } = useHits(query, filter);
  const paging = usePaging();

  if (problem || (hits.length === 0 && state === 'searching')) return <Pending problem={problem} />;
  return (
    <>
      <PagedList
        label="Matching exchanges"
        paging={paging}
        query={pageOf(hits, paging)}
        rowHeight={46}
        isSelected={({ exchangeId }) => exchangeId === selectedId}
        onSelect={({ exchangeId, frame }) => exchangeId && onSelect({ exchangeId, frame })}
        empty={
          <Empty
            icon={SearchX}
            title="Nothing matches"
            text="Text that a stream split across frames is found by the palette's search of chats."
          />
        }
      >
        {({ title, snippet }) => (
          <div className="min-w-0">
            <div className="truncate font-medium">{title}</div>
            <div className="wire truncate text-muted">{snippet}</div>
          </div>
        )}
      </PagedList>
      {hits.length > 0 && (
        <p className="border-t px-3 py-1 text-sm text-muted">
          {plural(hits.length, 'exchange')}
          {notes[state]}
        </p>
      )}
    </>
  );
}
