import { X } from 'lucide-react';
import { useState } from 'react';
import { plural } from '#shared/format';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { showPage, useNavigation } from '../shell/navigation';
import { Button, IconButton } from '../ui/button';
import { ProblemView } from '../ui/problem';
import { report } from '../ui/toast';

export function RecoverButton({ onStart }: { onStart?(): void }) {
  function recover() {
    report(call('tasks.recover', {}));
    onStart?.();
  }
  return (
    <Button small onClick={recover}>
      Recover all
    </Button>
  );
}

export function useUnknownCount(): number | undefined {
  return useQuery('tasks.unknownCount', {}, ['tasks', 'turns', 'agents']).data;
}

function Offer() {
  const count = useUnknownCount();
  // It speaks only of what was there when the workspace opened. A later break shows in its conversation.
  const [isDismissed, setDismissed] = useState<boolean>();
  if (count !== undefined && (isDismissed === undefined || (count === 0 && !isDismissed)))
    setDismissed(count === 0);
  if (isDismissed || !count) return null;

  function show() {
    setDismissed(true);
    showPage('tasks');
  }

  const problem = {
    message: `The outcome of ${plural(count, 'message')} is unknown.`,
    hint: 'Recovering asks the agents, and sends nothing again.',
  };
  return (
    <ProblemView warning problem={problem}>
      <RecoverButton onStart={() => setDismissed(true)} />
      <Button small onClick={show}>
        Review
      </Button>
      <IconButton small label="Not now" icon={X} onClick={() => setDismissed(true)} />
    </ProblemView>
  );
}

export function RecoveryBanner() {
  return <Offer key={useNavigation(({ workspace }) => workspace)} />;
}
