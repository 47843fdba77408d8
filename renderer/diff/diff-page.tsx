import { ArrowLeftRight, FileJson, GitCompareArrows } from 'lucide-react';
import { useState } from 'react';
import { create } from 'zustand';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { readTextFile, textOf } from '../card/card-file';
import { onWorkspaceChange } from '../shell/navigation';
import { Button, IconButton } from '../ui/button';
import { closeDialog, Dialog, openDialog } from '../ui/dialog';
import { Input } from '../ui/field';
import { pickFiles } from '../ui/files';
import { PageHeader } from '../ui/page-header';
import { PagedList, usePaging } from '../ui/paged-list';
import { Empty } from '../ui/states';
import { report } from '../ui/toast';
import { CardDiff, type NamedCard } from './card-diff';
import { VersionList } from './versions';

type Side = 'before' | 'after';

const useSides = create<Partial<Record<Side, NamedCard>>>(() => ({}));
onWorkspaceChange(() => useSides.setState({}, true));

function choose(side: Side, card: NamedCard) {
  useSides.setState({ [side]: card });
  closeDialog();
}

async function chooseFile(side: Side) {
  const [file] = await pickFiles({ accept: '.json,application/json' });
  if (file) choose(side, { label: file.name, text: await readTextFile(file) });
}

async function chooseVersion(side: Side, name: string, cardId: number) {
  const { number, base64 } = await call('qa.card', { cardId });
  choose(side, { label: `${name}, version ${number}`, text: textOf(base64) });
}

function CardPicker({ side }: { side: Side }) {
  const [query, setQuery] = useState('');
  const [picked, setPicked] = useState<{ agentId?: string; cardId?: number }>({});
  const { agentId } = picked;
  const paging = usePaging();
  const agents = useQuery('agents.list', { query, ...paging.range });
  const loaded = useQuery('agents.get', agentId ? { agentId } : undefined);
  const agent = loaded.stale ? undefined : loaded.data;
  const cardId = picked.cardId ?? agent?.cardId;
  return (
    <Dialog title={`Choose the card ${side}`}>
      <div className="flex min-h-0 flex-col gap-3 p-4">
        <Input
          aria-label="Find an agent"
          placeholder="Find an agent"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
        <div className="flex h-44 flex-col overflow-hidden rounded-md border">
          <PagedList
            label="Saved agents"
            paging={paging}
            query={agents}
            rowHeight={30}
            isSelected={({ id }) => id === agentId}
            onSelect={({ id }) => setPicked({ agentId: id })}
            empty={<p className="m-auto text-muted">No saved agent matches.</p>}
          >
            {({ name }) => <span className="truncate">{name}</span>}
          </PagedList>
        </div>
        {agent && (
          <div className="shrink-0 overflow-hidden rounded-md border">
            <VersionList
              key={agent.id}
              agent={agent}
              label="Versions"
              selectedId={cardId}
              onSelect={(id) => setPicked({ agentId, cardId: id })}
            />
          </div>
        )}
        <div className="flex justify-between">
          <Button icon={FileJson} onClick={() => report(chooseFile(side))}>
            Open a file…
          </Button>
          <Button
            variant="primary"
            disabled={!cardId}
            onClick={() => agent && cardId && report(chooseVersion(side, agent.name, cardId))}
          >
            Use this card
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

function SideButton({ side, title }: { side: Side; title: string }) {
  const label = useSides((sides) => sides[side]?.label);
  return (
    <Button onClick={() => openDialog(<CardPicker side={side} />)}>
      <span className="text-muted">{title}:</span>
      <span className="max-w-56 truncate">{label ?? 'Choose…'}</span>
    </Button>
  );
}

export function DiffPage() {
  const { before, after } = useSides();
  return (
    <>
      <PageHeader title="Card diff">
        <SideButton side="before" title="Before" />
        <IconButton
          label="Swap the cards"
          icon={ArrowLeftRight}
          onClick={() => useSides.setState({ before: after, after: before })}
        />
        <SideButton side="after" title="After" />
      </PageHeader>
      {before && after ? (
        <CardDiff before={before} after={after} />
      ) : (
        <Empty
          icon={GitCompareArrows}
          title="Choose two cards"
          text="Each can be a file, or any version of a saved agent. You see what changed, and whether it breaks clients."
        />
      )}
    </>
  );
}
