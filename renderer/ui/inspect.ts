import { createContext } from 'react';

export interface WireRef {
  exchangeId: number;
  frame?: number;
  /** A JSON Pointer into the frame. */
  pointer?: string;
}

/** Shows the bytes behind something: in a dialog, unless a view has a place of its own for them. */
export const InspectContext = createContext<((ref: WireRef) => void) | undefined>(undefined);
