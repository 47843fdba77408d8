import { useState } from 'react';
import { slotLabel } from '#shared/credentials';
import { plural } from '#shared/format';
import { useQuery } from '../api/query';
import { goToAgent } from '../shell/navigation';
import { Button } from '../ui/button';
import { Capped } from '../ui/capped';
import { Popover } from '../ui/menu';

/** For a workspace that came from another machine, or that outlived a keychain in memory. */
export function NeededCredentials() {
  const { data: needed = [] } = useQuery('auth.needed', {}, ['auth', 'agents', 'workspace']);
  const [open, setOpen] = useState(false);
  if (needed.length === 0) return null;

  function fillIn(agentId: string) {
    setOpen(false);
    goToAgent(agentId, 'auth');
  }

  return (
    <Popover
      label="Credentials needed"
      open={open}
      onOpenChange={setOpen}
      className="flex max-h-96 w-96 flex-col gap-2 overflow-y-auto wrap-anywhere"
      trigger={
        <Button small variant="ghost" className="font-normal">
          <span className="text-warn">{plural(needed.length, 'credential')} needed</span>
        </Button>
      }
    >
      <p className="text-muted">The workspace uses these, and this machine’s keychain lacks them.</p>
      <Capped items={needed}>
        {({ agentId, agentName, slot, origin }) => (
          <div className="flex items-center justify-between gap-3">
            <p>
              <span className="font-medium">{agentName}</span>: {slotLabel(slot)}
              <span className="block text-sm text-muted">{origin}</span>
            </p>
            <Button small onClick={() => fillIn(agentId)}>
              Fill in
            </Button>
          </div>
        )}
      </Capped>
    </Popover>
  );
}
