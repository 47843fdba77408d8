import { useEffect, useRef } from 'react';
import { create } from 'zustand';

type Target = 'url' | 'filter' | 'message' | 'content';

const useWanted = create<{ target?: Target }>(() => ({}));

/** Focuses an element now, or as soon as it shows. */
export function requestFocus(target: Target) {
  useWanted.setState({ target });
}

export function useFocusTarget<Field extends HTMLElement>(target: Target) {
  const ref = useRef<Field>(null);
  const wanted = useWanted((state) => state.target === target);
  useEffect(() => {
    if (!wanted) return;
    // After a menu or a dialog that asked for it has let go of the focus.
    const timer = setTimeout(() => {
      ref.current?.focus();
      if (ref.current instanceof HTMLInputElement) ref.current.select();
      useWanted.setState({ target: undefined });
    });
    return () => clearTimeout(timer);
  }, [wanted]);
  return ref;
}
