import clsx from 'clsx';
import { Fragment, type ReactNode } from 'react';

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
