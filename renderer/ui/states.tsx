import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '#shared/problem';
import { Spinner } from './button';
import { ProblemView } from './problem';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  text?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, text, children }: EmptyProps) {
  return (
    <div className="m-auto flex w-full max-w-sm flex-col items-center p-6 text-center">
      <span className="mb-3 rounded-xl border bg-sunken p-2.5 text-muted">
        <Icon className="size-5" strokeWidth={1.5} />
      </span>
      <p className="font-medium wrap-anywhere">{title}</p>
      {text && <p className="mt-0.5 text-balance wrap-anywhere text-muted">{text}</p>}
      {children && <div className="mt-4 flex w-full flex-col items-center gap-2">{children}</div>}
    </div>
  );
}

/** Stands in for what has not loaded. The spinner fades in late, so that a quick answer shows no flash. */
export function Pending({ problem }: { problem?: Problem }) {
  if (problem) {
    return (
      <div className="m-auto max-w-lg p-4">
        <ProblemView problem={problem} />
      </div>
    );
  }
  return (
    <div
      role="status"
      className="m-auto flex items-center gap-2 p-4 text-muted transition-opacity delay-300 starting:opacity-0"
    >
      <Spinner /> Loading…
    </div>
  );
}
