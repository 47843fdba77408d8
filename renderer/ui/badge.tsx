import clsx from 'clsx';
import type { ReactNode } from 'react';

const tones = {
  neutral: 'bg-hover text-muted',
  accent: 'bg-accent-soft text-accent',
  ok: 'bg-ok-soft text-ok',
  warn: 'bg-warn-soft text-warn',
  bad: 'bg-bad-soft text-bad',
};

export type Tone = keyof typeof tones;

export function Badge({
  tone = 'neutral',
  title,
  children,
}: {
  tone?: Tone;
  title?: string;
  children: ReactNode;
}) {
  return (
    <span
      title={title}
      className={clsx(
        'inline-block max-w-full shrink-0 truncate rounded px-1.5 py-px align-middle font-sans text-xs font-medium',
        tones[tone],
      )}
    >
      {children}
    </span>
  );
}

export function Badges({ names }: { names: string[] }) {
  return (
    <span className="flex min-w-0 flex-wrap gap-1">
      {[...new Set(names)].map((name) => (
        <Badge key={name}>{name}</Badge>
      ))}
    </span>
  );
}
