import clsx from 'clsx';
import { lazy, Suspense } from 'react';
import type { CodeProps } from './code-mirror';
import type { MergeProps } from './merge-view';
import { Pending } from './states';

const CodeMirror = lazy(() => import('./code-mirror'));

const MergeView = lazy(() => import('./merge-view'));

/** Two JSON texts side by side, with their differences marked. */
export function CodeDiff(props: MergeProps) {
  return (
    <div className="flex min-h-0 flex-1 flex-col bg-sunken">
      <Suspense fallback={<Pending />}>
        <MergeView {...props} />
      </Suspense>
    </div>
  );
}

/** JSON or other wire text, which fills its pane. */
export function CodeView(props: CodeProps) {
  return (
    <div className="flex min-h-0 flex-1 flex-col bg-sunken">
      <Suspense fallback={<Pending />}>
        <CodeMirror {...props} />
      </Suspense>
    </div>
  );
}

export function JsonEditor({ className = 'h-20', ...props }: CodeProps & { className?: string }) {
  return (
    <div
      className={clsx(
        'flex shrink-0 flex-col overflow-hidden rounded-md border border-edge focus-within:border-accent',
        className,
      )}
    >
      <CodeView {...props} />
    </div>
  );
}
