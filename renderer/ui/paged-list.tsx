import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from 'react';
import type { Page } from '#shared/api/contract';
import type { Query } from '../api/query';
import { type Target, useFocusTarget } from './focus';
import { Pending } from './states';

const stride = 100;

/** The stretch of a list to read, which `PagedList` moves as it scrolls. */
export function usePaging() {
  const [offset, setOffset] = useState(0);
  return { range: { offset, limit: 3 * stride }, setOffset };
}

/** Pages through a list that is all at hand. */
export function pageOf<Item>(items: Item[], { range }: ReturnType<typeof usePaging>): Query<Page<Item>> {
  return {
    stale: false,
    data: { items: items.slice(range.offset, range.offset + range.limit), total: items.length },
  };
}

interface Props<Item> {
  label: string;
  paging: ReturnType<typeof usePaging>;
  query: Query<Page<Item>>;
  rowHeight: number;
  isSelected(item: Item): boolean;
  onSelect(item: Item): void;
  /** For a click or Enter, where that does more than the arrow keys do. */
  onOpen?(item: Item): void;
  /** For Enter alone, where a click should leave the focus in the list. */
  onEnter?(item: Item): void;
  /** The name by which the list can be given the focus. */
  focusTarget?: Target;
  /** A row to scroll into view. */
  reveal?: number;
  empty: ReactNode;
  rowClassName?: string;
  children(item: Item): ReactNode;
}

/** A list box of any length: only the rows near the view are read and drawn. */
export function PagedList<Item>(props: Props<Item>) {
  const { data, problem } = props.query;
  if (!data) return <Pending problem={problem} />;
  return data.total === 0 ? props.empty : <Rows {...props} page={data} />;
}

function Rows<Item>({
  label,
  paging,
  query,
  page,
  rowHeight,
  isSelected,
  onSelect,
  onOpen = onSelect,
  onEnter = onOpen,
  focusTarget,
  reveal,
  rowClassName,
  children,
}: Props<Item> & { page: Page<Item> }) {
  const id = useId();
  const scroller = useFocusTarget<HTMLDivElement>(focusTarget);
  const virtualizer = useVirtualizer({
    count: page.total,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
    useFlushSync: false,
  });
  const rows = virtualizer.getVirtualItems();

  // While another stretch loads, the items at hand are still those of the last one.
  const [offset, setLoadedOffset] = useState(paging.range.offset);
  if (!query.stale && offset !== paging.range.offset) setLoadedOffset(paging.range.offset);

  const wantedOffset = Math.max(0, Math.floor((rows[0]?.index ?? 0) / stride - 0.5) * stride);
  useEffect(() => paging.setOffset(wantedOffset), [paging.setOffset, wantedOffset]);
  useEffect(() => {
    if (reveal !== undefined) virtualizer.scrollToIndex(reveal);
  }, [virtualizer, reveal]);

  const found = page.items.findIndex(isSelected);
  const selected = found < 0 ? undefined : offset + found;
  const showsSelected = rows.some(({ index }) => index === selected);

  // A key can lead to a row that has not been read yet.
  const [target, setTarget] = useState<number>();
  useEffect(() => {
    const item = target === undefined ? undefined : page.items[target - offset];
    if (!item) return;
    setTarget(undefined);
    onSelect(item);
  }, [target, page, offset, onSelect]);

  function move(event: KeyboardEvent) {
    const chosen = page.items[found];
    if (event.key === 'Enter' && chosen) onEnter(chosen);
    const from = selected ?? (virtualizer.range?.startIndex ?? 0) - 1;
    const moves: Record<string, number> = {
      ArrowDown: from + 1,
      ArrowUp: from - 1,
      PageDown: from + 10,
      PageUp: from - 10,
      Home: 0,
      End: page.total,
    };
    const to = moves[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(to, page.total - 1));
    virtualizer.scrollToIndex(index);
    setTarget(index);
  }

  return (
    <div
      ref={scroller}
      role="listbox"
      aria-label={label}
      aria-activedescendant={showsSelected ? `${id}-${selected}` : undefined}
      tabIndex={0}
      onKeyDown={move}
      className={clsx(
        'group/list @container min-h-0 flex-1 overflow-y-auto',
        showsSelected && 'outline-none',
      )}
    >
      <div className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {rows.map(({ index, start }) => {
          const item = page.items[index - offset];
          if (!item) return null;
          return (
            // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list box has the focus and the keys.
            <div
              key={index}
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === selected}
              aria-posinset={index + 1}
              aria-setsize={page.total}
              onClick={() => onOpen(item)}
              style={{ top: start, height: rowHeight }}
              className={clsx(
                'absolute inset-x-0 flex items-center gap-2.5 px-3 select-none hover:bg-hover',
                '-outline-offset-2 outline-accent group-focus-visible/list:aria-selected:outline-2',
                rowClassName ?? 'text-sm aria-selected:bg-accent-soft',
              )}
            >
              {children(item)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
