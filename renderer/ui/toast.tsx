import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { create } from 'zustand';
import { toProblem } from '#shared/problem';
import { Shortcut } from './shortcut';

interface Action {
  label: string;
  run(): void;
}

interface Toast {
  message: string;
  hint?: string;
  failed?: boolean;
  action?: Action;
}

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

function dismiss(gone: Toast) {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown !== gone) }));
}

function act(shown: Toast) {
  dismiss(shown);
  shown.action?.run();
}

export function toast(added: Toast) {
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter(({ message }) => message !== added.message).slice(-2), added],
  }));
  setTimeout(() => dismiss(added), added.failed || added.action ? 12_000 : 3500);
}

/** Lets work run on, and shows its failure as a toast. */
export function report(work: unknown, action?: Action): void {
  Promise.resolve(work).catch((error) => {
    const { code, message, hint } = toProblem(error);
    if (code !== 'cancelled') toast({ message, hint, failed: true, action });
  });
}

/** What the toasts offer, for the palette: they are far from the focus, and do not stay long. */
export function useToastActions(): Action[] {
  return useToasts().toasts.flatMap((shown) =>
    shown.action ? { label: shown.action.label, run: () => act(shown) } : [],
  );
}

export function Toasts() {
  const { toasts } = useToasts();
  return (
    <div
      role="status"
      aria-live="polite"
      className="pointer-events-none fixed right-4 bottom-10 z-60 flex w-68 xl:w-88 flex-col gap-2"
    >
      {toasts.map((shown) => (
        <div key={shown.message} className="floating flex items-start gap-2.5 px-3 py-2.5">
          {shown.failed ? (
            <CircleAlert className="mt-0.75 text-bad" />
          ) : (
            <CircleCheck className="mt-0.75 text-ok" />
          )}
          <div className="min-w-0 flex-1 wrap-anywhere">
            <p>{shown.message}</p>
            {shown.hint && <p className="text-sm text-muted">{shown.hint}</p>}
            {shown.action && (
              <button
                type="button"
                className="pointer-events-auto mt-1 text-sm font-medium text-accent hover:underline"
                onClick={() => act(shown)}
              >
                {shown.action.label} <Shortcut keys="Mod+K" />
              </button>
            )}
          </div>
          <button
            type="button"
            aria-label="Dismiss"
            className="pointer-events-auto -m-1 rounded p-1.5 text-muted hover:text-fg"
            onClick={() => dismiss(shown)}
          >
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
