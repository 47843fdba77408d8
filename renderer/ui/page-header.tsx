import type { ReactNode } from 'react';

/** A page's title, with its buttons on the right. */
export function PageHeader({
  title,
  detail,
  children,
}: {
  title: string;
  detail?: string;
  children?: ReactNode;
}) {
  return (
    <div className="flex min-h-11 shrink-0 flex-wrap items-center gap-1.5 border-b py-1.5 pr-2 pl-4">
      <h1 className="text-lg font-semibold">{title}</h1>
      <span className="ml-1 min-w-0 flex-1 truncate text-sm text-muted">{detail}</span>
      {children}
    </div>
  );
}
