import clsx from 'clsx';
import { Fragment, type ReactNode, useState } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { isWebUrl } from '#shared/url';
import { Button } from './button';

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

export function Toolbar({ children }: { children: ReactNode }) {
  return (
    <div className="@container flex h-9 shrink-0 items-center gap-1.5 border-b pr-1.5 pl-3 text-sm">
      {children}
    </div>
  );
}

/** A column of sections, which the keyboard can scroll. */
export function Page({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
    <section aria-label={label} tabIndex={0} className="@container min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-3xl flex-col gap-6 p-4 @lg:p-6">{children}</div>
    </section>
  );
}

export function Section({
  title,
  text,
  count,
  children,
}: {
  title: string;
  text?: string;
  count?: number;
  children: ReactNode;
}) {
  if (count === 0) return null;
  return (
    <section className="flex flex-col gap-2">
      <div>
        <h2 className="font-semibold">
          {title} {count !== undefined && <span className="ml-1 font-normal text-muted">{count}</span>}
        </h2>
        {text && <p className="wrap-anywhere text-muted">{text}</p>}
      </div>
      {children}
    </section>
  );
}

/** Names with their values. A row with no value is left out. */
export function Facts({ rows, wire }: { rows: (readonly [string, ReactNode])[]; wire?: boolean }) {
  return (
    <dl
      className={clsx(
        'grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-5 gap-y-1 wrap-anywhere',
        wire && 'wire',
      )}
    >
      {rows.map(([name, value], index) =>
        value === undefined || value === false ? null : (
          <Fragment key={index}>
            <dt className="text-muted">{name}</dt>
            <dd className="self-center">{value}</dd>
          </Fragment>
        ),
      )}
    </dl>
  );
}

/** A stranger's list can be any length, so it shows a stretch at a time. Items are known by position. */
export function Capped<Item>({
  items,
  step = 100,
  children,
}: {
  items: Item[];
  step?: number;
  children(item: Item): ReactNode;
}) {
  const [shown, setShown] = useState(step);
  return (
    <>
      {items.slice(0, shown).map((item, index) => (
        <Fragment key={index}>{children(item)}</Fragment>
      ))}
      {items.length > shown && (
        <Button variant="ghost" className="w-full" onClick={() => setShown(shown * 2)}>
          Show more ({items.length - shown} left)
        </Button>
      )}
    </>
  );
}

/** Anything but an http(s) address stays text. */
export function Link({ href, children = href }: { href?: string; children?: ReactNode }) {
  if (!href || !isWebUrl(href)) return <span>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer" className="link">
      {children}
    </a>
  );
}
