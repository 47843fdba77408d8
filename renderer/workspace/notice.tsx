import { useState } from 'react';
import type { AppInfo } from '#shared/api/app';
import { plural } from '#shared/format';
import { call } from '../api/client';
import { Button } from '../ui/button';
import { confirm } from '../ui/dialog';
import { ProblemView } from '../ui/problem';
import { toast } from '../ui/toast';

function askToRemoveDamaged() {
  confirm({
    title: 'Remove the damaged records?',
    description:
      'They are deleted with all that belongs to them, such as an agent’s chats and traffic. First a copy of the whole workspace is saved beside it, so nothing is lost.',
    action: 'Save a copy and remove',
    danger: true,
    async onSubmit() {
      const { records, copy } = await call('workspace.removeDamaged', {});
      toast({ message: `Removed ${plural(records, 'damaged record')}.`, hint: `The copy is ${copy}` });
    },
  });
}

/** What is unusual about the open workspace. */
export function WorkspaceNotice({ info: { notice, canRemoveDamaged } }: { info: AppInfo }) {
  const [read, setRead] = useState<string>();
  if (!notice || notice === read) return null;
  return (
    <ProblemView warning problem={{ message: notice }}>
      {canRemoveDamaged && (
        <Button small onClick={askToRemoveDamaged}>
          Remove…
        </Button>
      )}
      <Button small onClick={() => setRead(notice)}>
        Dismiss
      </Button>
    </ProblemView>
  );
}
