import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

/** Its content is drawn only while it is open. */
export function Disclosure({ summary, children }: { summary: ReactNode; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="flex w-fit max-w-full items-center gap-1 rounded text-sm text-muted outline-offset-2 select-none hover:text-fg">
        <ChevronRight className={clsx('size-3', open && 'rotate-90')} />
        {summary}
      </summary>
      {open && <div className="mt-2 flex flex-col gap-2">{children}</div>}
    </details>
  );
}
