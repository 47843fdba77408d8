import { KeyRound } from 'lucide-react';
import { useRef } from 'react';
import type { Problem } from '#shared/problem';
import { useQuery } from '../api/query';
import { Button } from '../ui/button';
import { closeDialog, Dialog, openDialog } from '../ui/dialog';
import { ProblemView } from '../ui/problem';
import { Pending } from '../ui/states';
import { report, toast } from '../ui/toast';
import { CredentialForms, useAuthStatus } from './credential-forms';

interface Props {
  agentId: string;
  /** What happens once the forms are filled, such as "Continue the task". */
  action: string;
  onContinue(): unknown;
}

export function wantsCredentials(problem: Problem | undefined): boolean {
  return ['unauthorized', 'missing-credentials', 'sign-in'].includes(problem?.code ?? '');
}

function CredentialsDialog({ agentId, action, onContinue }: Props) {
  const agent = useQuery('agents.get', { agentId }, ['agents']);
  const status = useAuthStatus(agentId);
  const forms = useRef<HTMLDivElement>(null);

  function proceed() {
    const secrets = forms.current?.querySelectorAll<HTMLInputElement>('input[type=password]') ?? [];
    const unsaved = [...secrets].find(({ value }) => value !== '');
    if (unsaved) {
      unsaved.focus();
      return toast({ message: 'Save this first, or empty the field.', failed: true });
    }
    closeDialog();
    report(onContinue());
  }

  return (
    <Dialog title="Credentials" className="w-170">
      <div ref={forms} className="flex flex-col gap-5 overflow-y-auto px-4 pt-2 pb-4">
        {agent.data && status.data ? (
          <CredentialForms agent={agent.data} status={status.data} />
        ) : (
          <Pending problem={agent.problem ?? status.problem} />
        )}
      </div>
      <div className="flex shrink-0 justify-end border-t px-4 py-3">
        <Button variant="primary" onClick={proceed}>
          {action}
        </Button>
      </div>
    </Dialog>
  );
}

/** Leads from a refusal to the forms, and from there back to the work. */
export function CredentialsButton(props: Props) {
  return (
    <Button small icon={KeyRound} onClick={() => openDialog(<CredentialsDialog {...props} />)}>
      Credentials…
    </Button>
  );
}

/** New credentials reach the agent with the next message to the task, whose text `onContinue` is given. */
export function WaitingForCredentials({
  agentId,
  onContinue,
}: {
  agentId: string;
  onContinue(text: string): unknown;
}) {
  return (
    <ProblemView warning problem={{ message: 'The task is waiting for credentials.' }}>
      <CredentialsButton
        agentId={agentId}
        action="Continue the task"
        onContinue={() => onContinue('Please continue.')}
      />
    </ProblemView>
  );
}
