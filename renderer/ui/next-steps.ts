import { type ComponentType, createContext } from 'react';
import type { Problem, Remedy } from '#shared/problem';

export interface Remedies {
  apply(remedy: Remedy): void;
  /** An old failure still has its remedy, which is not offered again. */
  isApplied?(remedy: Remedy): boolean;
}

/** For the agent in view. Without it, remedies are not offered. */
export const RemedyContext = createContext<Remedies | undefined>(undefined);

/** The buttons that go with every failure, whichever view shows it. */
export const NextStepsContext = createContext<ComponentType<{ problem: Partial<Problem> }> | undefined>(
  undefined,
);
