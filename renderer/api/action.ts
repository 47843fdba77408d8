import { useState } from 'react';
import { type Problem, toProblem } from '#shared/problem';

/** Work that the user starts, for a view that shows its progress and its failure in place. */
export function useAction<Args extends unknown[]>(work: (...args: Args) => unknown) {
  const [state, setState] = useState<{ busy: boolean; problem?: Problem }>({ busy: false });

  async function run(...args: Args) {
    if (state.busy) return;
    setState({ busy: true });
    try {
      await work(...args);
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, problem: toProblem(error) });
    }
  }

  return { ...state, run };
}
