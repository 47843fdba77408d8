import { BadgeCheck, ChevronDown, Download } from 'lucide-react';
import { useState } from 'react';
import type { Agent } from '#shared/api/agents';
import { decodeBase64 } from '#shared/base64';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { Button, IconButton } from '../ui/button';
import { CodeView } from '../ui/code';
import { saveFile } from '../ui/files';
import { prettyJson } from '../ui/json-text';
import { Toolbar } from '../ui/layout';
import { Popover } from '../ui/menu';
import { Split } from '../ui/split';
import { Empty, Pending } from '../ui/states';
import { report } from '../ui/toast';
import { CardDiff } from './card-diff';
import { useVersion, VersionList } from './versions';

function ApproveButton({ agent, cardId }: { agent: Agent; cardId: number }) {
  const approve = (cardId?: number) => report(call('qa.approve', { agentId: agent.id, cardId }));
  if (cardId === agent.approvedCardId) {
    return (
      <Button small variant="ghost" onClick={() => approve()}>
        Withdraw approval
      </Button>
    );
  }
  return (
    <Button small variant="primary" onClick={() => approve(cardId)}>
      Approve
    </Button>
  );
}

function BasePicker({
  agent,
  base,
  onPick,
}: {
  agent: Agent;
  base: { cardId: number; label: string };
  onPick(cardId: number): void;
}) {
  const [open, setOpen] = useState(false);
  const trigger = (
    <Button small variant="ghost">
      {base.label}
      {base.cardId === agent.approvedCardId && ' (approved)'} <ChevronDown />
    </Button>
  );
  return (
    <Toolbar>
      <span className="text-muted">Compared with</span>
      <Popover label="Compare with" className="w-88" open={open} onOpenChange={setOpen} trigger={trigger}>
        <VersionList
          agent={agent}
          label="Versions to compare with"
          selectedId={base.cardId}
          onSelect={onPick}
        />
      </Popover>
    </Toolbar>
  );
}

/** The id of the version before this one. */
function usePrevious(agentId: string, number: number | undefined): number | undefined {
  const total = useQuery('qa.versions', { agentId, offset: 0, limit: 1 }, ['agents']).data?.total;
  const offset = total && number && number > 1 ? total - number + 1 : undefined;
  return useQuery('qa.versions', offset ? { agentId, offset, limit: 1 } : undefined).data?.items[0]?.cardId;
}

export function VersionsTab({ agent }: { agent: Agent }) {
  const [picked, setPicked] = useState<{ cardId?: number; baseId?: number }>({});
  const cardId = picked.cardId ?? agent.cardId;
  const { version, problem } = useVersion(cardId);
  const previousId = usePrevious(agent.id, version?.number);
  const approvedId = agent.approvedCardId === cardId ? undefined : agent.approvedCardId;
  const base = useVersion(picked.baseId ?? approvedId ?? previousId).version;
  if (!version) return <Pending problem={problem} />;

  const save = () => saveFile(`agent-card-${version.number}.json`, decodeBase64(version.base64) ?? '');
  const history = (
    <div className="shrink-0 border-b">
      <Toolbar>
        <span className="flex-1 truncate font-medium">History</span>
        <IconButton small label="Save this version's exact bytes" icon={Download} onClick={save} />
        <ApproveButton agent={agent} cardId={version.cardId} />
      </Toolbar>
      <VersionList
        agent={agent}
        label="Versions"
        selectedId={cardId}
        onSelect={(id) => setPicked({ cardId: id })}
      />
    </div>
  );
  if (base) {
    return (
      <CardDiff before={base} after={version}>
        {history}
        <BasePicker agent={agent} base={base} onPick={(baseId) => setPicked({ ...picked, baseId })} />
      </CardDiff>
    );
  }
  const text =
    agent.approvedCardId === undefined
      ? 'Approve it, and any later change to the card shows as drift.'
      : 'It is the baseline: any change from it shows as drift.';
  return (
    <Split
      id="card-diff"
      size="34%"
      first={
        <>
          {history}
          <Empty icon={BadgeCheck} title="The first version" text={text} />
        </>
      }
      second={<CodeView label="Card JSON" text={prettyJson(version.text) ?? version.text} />}
    />
  );
}
