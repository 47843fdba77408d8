import { X } from 'lucide-react';
import { useState } from 'react';
import { plural } from '#shared/format';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { showPage, useNavigation } from '../shell/navigation';
import { Button, IconButton } from '../ui/button';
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

  return (
    <section
      aria-label="Recovery"
      className="flex shrink-0 items-center gap-2 border-b bg-warn-soft py-1.5 pr-2 pl-4"
    >
      <p className="min-w-0 flex-1">
        <span className="font-medium">The outcome of {plural(count, 'message')} is unknown.</span>{' '}
        <span className="text-muted">Recovering asks the agents, and sends nothing again.</span>
      </p>
      <RecoverButton onStart={() => setDismissed(true)} />
      <Button small onClick={show}>
        Review
      </Button>
      <IconButton small label="Not now" icon={X} onClick={() => setDismissed(true)} />
    </section>
  );
}

export function RecoveryBanner() {
  return <Offer key={useNavigation(({ workspace }) => workspace)} />;
}
