import clsx from 'clsx';
import type { KeyboardEvent } from 'react';
import { type Cell, type CellChange, type Column, cellKey, type RuleInfo } from '#shared/conformance';
import { groupBy } from '#shared/group';
import { changeWords, lookOf } from './outcome';

const kinds: Record<RuleInfo['kind'], string> = { probe: 'Probes', reply: 'Reply rules', card: 'Card rules' };

const changeRings: Record<CellChange, string> = { broke: 'ring-bad', fixed: 'ring-ok', changed: 'ring-edge' };

interface Props {
  rules: RuleInfo[];
  columns: Column[];
  cells: Map<string, Cell>;
  changes: Map<string, CellChange>;
  selected?: string;
  onSelect(key: string): void;
}

/** The arrow keys move to the nearest cell that has a result, so the grid is one stop for Tab. */
function moveByArrows(event: KeyboardEvent<HTMLTableElement>) {
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  const from = event.target as HTMLElement;
  if (!step || !from.dataset.column) return;
  event.preventDefault();
  const all = [...event.currentTarget.querySelectorAll<HTMLElement>('[data-column]')];
  const isVertical = event.key === 'ArrowUp' || event.key === 'ArrowDown';
  const line = all.filter((each) => !isVertical || each.dataset.column === from.dataset.column);
  const next = line[line.indexOf(from) + step];
  next?.focus();
  next?.click();
}

function GridCell({
  cell,
  isStop,
  ...grid
}: { cell: Cell; isStop: boolean } & Pick<Props, 'changes' | 'selected' | 'onSelect'>) {
  const key = cellKey(cell);
  const { label, Icon, colour } = lookOf(cell);
  const change = grid.changes.get(key);
  return (
    <td
      // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: the cells of a grid are picked.
      role="gridcell"
      aria-label={`${cell.rule} on ${cell.column}: ${label}${change ? `, ${changeWords(change, cell)}` : ''}`}
      aria-selected={key === grid.selected}
      title={cell.reason}
      tabIndex={isStop ? 0 : -1}
      data-column={cell.column}
      className="cursor-pointer scroll-mt-12 @max-xl:scroll-mt-26 hover:bg-active aria-selected:bg-accent-soft"
      onClick={() => grid.onSelect(key)}
      onKeyDown={(event) => event.key === 'Enter' && grid.onSelect(key)}
    >
      <span
        className={clsx(
          'mx-auto flex h-5 max-w-9 items-center justify-center rounded',
          colour,
          change && ['ring-1', changeRings[change]],
        )}
      >
        <Icon />
      </span>
    </td>
  );
}

export function Grid({ rules, columns, cells, ...rest }: Props) {
  const cellsOf = ({ id }: RuleInfo) =>
    columns.map(({ name }) => cells.get(cellKey({ rule: id, column: name })));
  const keys = rules.flatMap(cellsOf).flatMap((cell) => (cell ? cellKey(cell) : []));
  const stop = keys.find((key) => key === rest.selected) ?? keys[0];
  return (
    <div className="@container min-h-0 flex-1 overflow-auto">
      <table
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: the arrow keys move between its cells.
        role="grid"
        aria-label="Rules by interfaces"
        className="w-full max-w-6xl text-sm"
        onKeyDown={moveByArrows}
      >
        <thead className="sticky top-0 z-10 bg-surface shadow-[0_1px_var(--color-line)]">
          <tr>
            <th scope="col" className="py-1.5 pl-3 text-left align-bottom font-medium">
              Rule
            </th>
            {columns.map(({ name, url }) => (
              <th
                key={name}
                scope="col"
                title={url}
                className="px-1 py-1.5 align-top text-xs font-medium whitespace-nowrap @max-xl:align-bottom"
              >
                {/* Beside the detail of a small window, the names fit only on their side. */}
                <div className="mx-auto @max-xl:[writing-mode:sideways-lr]">
                  {name.split(' ')[0]}{' '}
                  <span className="block font-normal text-muted @max-xl:inline">
                    {name.split(' ').slice(1).join(' ')}
                  </span>
                </div>
              </th>
            ))}
          </tr>
        </thead>
        {[...groupBy(rules, ({ kind }) => kind)].map(([kind, group]) => (
          <tbody key={kind}>
            <tr>
              <th
                scope="rowgroup"
                colSpan={columns.length + 1}
                className="bg-sunken py-1 pl-3 text-left text-xs font-medium text-muted"
              >
                {kinds[kind]}
              </th>
            </tr>
            {group.map((rule) => (
              <tr key={rule.id} className="border-t hover:bg-hover">
                <th
                  scope="row"
                  title={rule.summary}
                  className="h-6.5 pl-3 text-left font-normal @xl:whitespace-nowrap"
                >
                  {rule.id}
                </th>
                {cellsOf(rule).map((cell, index) =>
                  cell ? (
                    <GridCell key={index} cell={cell} isStop={cellKey(cell) === stop} {...rest} />
                  ) : (
                    <td key={index} />
                  ),
                )}
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </div>
  );
}
