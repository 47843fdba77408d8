import { type ReactNode, useDeferredValue } from 'react';
import { Pending } from './states';

const longText = 500_000;

/** A view of a text of this length. A long one is rendered after the rest, a component at a time. */
export function Afterwards({ length, children }: { length: number; children: ReactNode }) {
  const isDue = useDeferredValue(true, length < longText);
  return isDue ? children : <Pending />;
}
