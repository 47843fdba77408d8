import clsx from 'clsx';
import { CircleAlert, TriangleAlert } from 'lucide-react';
import { type ReactNode, use } from 'react';
import type { Problem } from '#shared/problem';
import { Button } from './button';
import { InspectContext } from './inspect';
import { NextStepsContext, RemedyContext } from './next-steps';

interface Props {
  problem: Partial<Problem> & Pick<Problem, 'message'>;
  warning?: boolean;
  /** More next steps, as buttons. */
  children?: ReactNode;
}

/** The cause, the next step, and the buttons that take it. */
export function ProblemView({ problem, warning, children }: Props) {
  const { message, hint, remedies, exchangeId } = problem;
  const NextSteps = use(NextStepsContext);
  const inspect = use(InspectContext);
  const { apply, isApplied } = use(RemedyContext) ?? {};
  const offered = remedies?.filter((remedy) => !isApplied?.(remedy));
  const Icon = warning ? TriangleAlert : CircleAlert;
  return (
    <div
      role={warning ? 'status' : 'alert'}
      className={clsx(
        'flex gap-2.5 rounded-lg border px-3 py-2.5',
        warning ? 'border-warn/25 bg-warn-soft' : 'border-bad/25 bg-bad-soft',
      )}
    >
      <Icon className={clsx('mt-0.75', warning ? 'text-warn' : 'text-bad')} />
      <div className="flex min-w-0 flex-1 flex-wrap items-start justify-between gap-x-4 gap-y-2">
        <div className="min-w-0 wrap-anywhere">
          <p className="font-medium whitespace-pre-line">{message}</p>
          {hint && <p className="text-muted">{hint}</p>}
        </div>
        <div className="-my-0.5 flex max-w-full flex-wrap gap-1.5 empty:hidden">
          {apply &&
            offered?.map((remedy) => (
              <Button small key={remedy.label} onClick={() => apply(remedy)}>
                <span className="truncate">{remedy.label}</span>
              </Button>
            ))}
          {children}
          {NextSteps && <NextSteps problem={problem} />}
          {inspect && exchangeId !== undefined && (
            <Button small onClick={() => inspect({ exchangeId })}>
              Show the exchange
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}
