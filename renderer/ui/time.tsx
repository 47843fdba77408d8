import { useEffect, useState } from 'react';
import { create } from 'zustand';
import { formatDuration } from '#shared/format';

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const dayAndTime = {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
} as const;
const thisYear = new Intl.DateTimeFormat(undefined, dayAndTime);
const otherYear = new Intl.DateTimeFormat(undefined, { ...dayAndTime, year: 'numeric' });

/** The time alone for today, and no year for this one. */
export function formatTime(at: number): string {
  const [then, now] = [new Date(at), new Date()];
  if (then.toDateString() === now.toDateString()) return clock.format(at);
  return (then.getFullYear() === now.getFullYear() ? thisYear : otherYear).format(at);
}

const ageUnits = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
] as const;

export function formatAge(ms: number): string {
  const [unit, length] = ageUnits.find(([, each]) => ms >= each) ?? [];
  return length ? `${Math.floor(ms / length)} ${unit} ago` : 'just now';
}

/** The time, to within a minute. Things grow old while the window stands open, with no event to say so. */
export const useMinute = create(() => Date.now());
setInterval(() => useMinute.setState(Date.now(), true), 60_000);

/** The present, read again at this interval. With none it stands still. */
export function useNow(everyMs: number | undefined): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!everyMs) return;
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

export function Elapsed({ since }: { since: number }) {
  const ms = Math.round((useNow(1000) - since) / 1000) * 1000;
  return <span aria-live="off">{ms > 0 && formatDuration(ms)}</span>;
}
