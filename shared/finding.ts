export type Level = 'error' | 'warning' | 'info';

/** One place where a card or a reply departs from the specification. */
export interface Finding {
  rule: string;
  level: Level;
  message: string;
  /** A JSON Pointer into the card, or into the frame. */
  pointer?: string;
  /** Where the pointer leads in a card's text, counted from 1. */
  line?: number;
  column?: number;
  /** The interface that showed it, in a run over several. */
  subject?: string;
  spec?: string;
  fix?: string;
  /** The recorded exchange that shows it, and the frame within that, counted from 0. */
  exchangeId?: number;
  frame?: number;
  /** How often it occurred, when a stream repeats one fault. */
  count?: number;
  /** The reason someone gave for accepting it. A waived finding fails nothing. */
  waived?: string;
}

const gravity: Record<Level, number> = { error: 0, warning: 1, info: 2 };

/** For sorting. */
export function gravestFirst(a: { level: Level }, b: { level: Level }): number {
  return gravity[a.level] - gravity[b.level];
}
