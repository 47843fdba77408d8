import { useState } from 'react';
import type { Agent } from '#shared/api/agents';
import type { Finding } from '#shared/finding';
import { covers } from '#shared/review';
import { call } from '../api/client';
import { Button } from '../ui/button';
import { confirm, FormDialog, openDialog } from '../ui/dialog';
import { Checkbox, TextField } from '../ui/field';

interface Props {
  agent: Agent;
  finding: Finding;
}

function WaiverDialog({ agent, finding: { rule, pointer, message } }: Props) {
  const [reason, setReason] = useState('');
  const [wholeRule, setWholeRule] = useState(false);
  const finding = wholeRule ? undefined : { pointer, message };
  return (
    <FormDialog
      title="Waive this finding"
      description={message}
      action="Waive"
      onSubmit={() => call('qa.waive', { agentId: agent.id, rule, finding, reason })}
    >
      <TextField
        label="Reason"
        hint="The finding stays in view and in reports, with this reason, and fails nothing."
        value={reason}
        onChange={setReason}
      />
      <Checkbox
        label={`Waive every ${rule} finding of this agent, now and later`}
        value={wholeRule}
        onChange={setWholeRule}
      />
    </FormDialog>
  );
}

export function WaiverButton({ agent, finding }: Props) {
  const waiver = agent.waivers.find((each) => covers(each, finding));
  const askToWaive = () => openDialog(<WaiverDialog agent={agent} finding={finding} />);
  const askToRevoke = (waiverId: number, wholeRule: boolean) =>
    confirm({
      title: 'Revoke this waiver?',
      description: `${wholeRule ? `Every ${finding.rule} finding` : 'The finding'} counts again, and the reason is deleted.`,
      action: 'Revoke',
      onSubmit: () => call('qa.unwaive', { agentId: agent.id, waiverId }),
    });
  return (
    <Button
      small
      variant="ghost"
      onClick={() => (waiver ? askToRevoke(waiver.id, !waiver.message) : askToWaive())}
    >
      {waiver ? 'Revoke…' : 'Waive…'}
    </Button>
  );
}
