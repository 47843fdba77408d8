import type { ReactNode } from 'react';
import { useAction } from '../api/action';
import { Button } from '../ui/button';
import { Form } from '../ui/form';
import { ProblemView } from '../ui/problem';

interface Props {
  action: string;
  onSubmit(): unknown;
  children: ReactNode;
}

/** A form within a page. A failure shows in place, and keeps what was typed. */
export function InlineForm({ action, onSubmit, children }: Props) {
  const { run, busy, problem } = useAction(onSubmit);
  return (
    <Form className="flex flex-col gap-3" onSubmit={run}>
      {children}
      {problem && problem.code !== 'cancelled' && <ProblemView problem={problem} />}
      <Button type="submit" className="w-fit" busy={busy}>
        {action}
      </Button>
    </Form>
  );
}
