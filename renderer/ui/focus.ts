import { useEffect, useRef } from 'react';
import { create } from 'zustand';

export type Target = 'url' | 'filter' | 'message' | 'content' | 'scan-results';

const useWanted = create<{ target?: Target }>(() => ({}));

/** Focuses an element now, or as soon as it shows. */
export function requestFocus(target: Target) {
  useWanted.setState({ target });
}

function dropRequest() {
  useWanted.setState({ target: undefined });
}

export function useFocusTarget<Field extends HTMLElement>(target: Target | undefined) {
  const ref = useRef<Field>(null);
  const wanted = useWanted((state) => target !== undefined && state.target === target);
  useEffect(() => {
    if (!wanted) return;
    // After a menu or a dialog that asked for it has let go of the focus.
    const timer = setTimeout(() => {
      ref.current?.focus();
      if (ref.current instanceof HTMLInputElement) ref.current.select();
      dropRequest();
    });
    return () => clearTimeout(timer);
  }, [wanted]);
  return ref;
}

/** For when what had the focus is gone, with nothing near it left. */
export function focusContent() {
  document.querySelector('main')?.focus();
}

function focusContainer(container: HTMLElement) {
  if (!container.hasAttribute('tabindex')) {
    container.tabIndex = -1;
    container.addEventListener('blur', () => container.removeAttribute('tabindex'), { once: true });
  }
  container.focus({ preventScroll: true });
}

/**
 * A control that is removed or disabled hands the focus to what is left around it, and Tab goes on from there.
 * Dialogs and menus are outside `root`, and give the focus back by themselves.
 */
export function keepFocusIn(root: HTMLElement) {
  let focused: HTMLElement[] = [];
  document.addEventListener('focusin', (event) => {
    const path = event.composedPath();
    focused = path.slice(0, path.indexOf(root) + 1).filter((each) => each instanceof HTMLElement);
  });

  const canHold = (element: HTMLElement) => element.isConnected && !element.matches(':disabled');
  new MutationObserver(() => {
    const [control] = focused;
    if (!control || canHold(control)) return;
    const survivor = focused.find(canHold);
    if (survivor) focusContainer(survivor.querySelector('main') ?? survivor);
  }).observe(root, { subtree: true, childList: true, attributeFilter: ['disabled'] });

  // Whoever moves the focus by hand no longer waits for it to go elsewhere.
  document.addEventListener('pointerdown', dropRequest, true);
  document.addEventListener('keydown', ({ key }) => key === 'Tab' && dropRequest(), true);
}
