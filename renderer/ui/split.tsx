import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';

interface SplitProps {
  /** The sizes are remembered under this name. */
  id: string;
  vertical?: boolean;
  /** Of the first pane: a percentage, or pixels that stay when the window changes. */
  size: `${number}%` | number;
  min?: number;
  /** Draws no line, for panes that have their own border. */
  seamless?: boolean;
  first: ReactNode;
  second: ReactNode;
}

export function Split({
  id,
  vertical,
  size,
  min = vertical ? 64 : 260,
  seamless,
  first,
  second,
}: SplitProps) {
  const panelIds = second ? [`${id}-first`, `${id}-second`] : [`${id}-first`];
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id,
    panelIds,
    onlySaveAfterUserInteractions: true,
  });
  const pane = { minSize: min, className: 'flex h-full flex-col', style: { overflow: 'hidden' } };
  return (
    <Group
      orientation={vertical ? 'vertical' : 'horizontal'}
      className="min-h-0 flex-1"
      {...{ defaultLayout, onLayoutChanged }}
    >
      <Panel
        id={panelIds[0]}
        defaultSize={size}
        groupResizeBehavior={typeof size === 'number' ? 'preserve-pixel-size' : undefined}
        {...pane}
      >
        {first}
      </Panel>
      {second && (
        <>
          <Separator
            aria-label="Resize"
            className={clsx(
              'outline-offset-0 hover:bg-primary',
              vertical ? 'h-px' : 'w-px',
              !seamless && 'bg-line',
            )}
          />
          <Panel id={panelIds[1]} {...pane}>
            {second}
          </Panel>
        </>
      )}
    </Group>
  );
}
