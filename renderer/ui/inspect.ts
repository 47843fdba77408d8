import { type ComponentType, createContext } from 'react';
import type { Problem, Remedy } from '#shared/problem';

export interface WireRef {
  exchangeId: number;
  frame?: number;
  /** A JSON Pointer into the frame. */
  pointer?: string;
}

/** Shows the bytes behind something: in a dialog, unless a view has a place of its own for them. */
export const InspectContext = createContext<((ref: WireRef) => void) | undefined>(undefined);

/** Applies a remedy to the agent in view. Without one, remedies are not offered. */
export const RemedyContext = createContext<((remedy: Remedy) => void) | undefined>(undefined);

/** The buttons that go with every failure, whichever view shows it. */
export const NextStepsContext = createContext<ComponentType<{ problem: Partial<Problem> }> | undefined>(
  undefined,
);
