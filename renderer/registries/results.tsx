import clsx from 'clsx';
import { Check, Radar, SearchX, TriangleAlert } from 'lucide-react';
import { type KeyboardEvent, useState } from 'react';
import { versions } from '#shared/a2a/protocol';
import type { Connection, Entry, EntryFilter } from '#shared/api/registries';
import { plural } from '#shared/format';
import { useAction } from '../api/action';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { askToCheck } from '../checks/fleet-dialog';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { openDialog } from '../ui/dialog';
import { Checkbox, Select, TextField } from '../ui/field';
import { Toolbar } from '../ui/layout';
import { PagedList, usePaging } from '../ui/paged-list';
import { Split } from '../ui/split';
import { Empty } from '../ui/states';
import { report } from '../ui/toast';
import { ConnectionDialog } from './connection-dialog';
import { EntryView } from './entry-view';
import { cardLabels, HealthBadge, healthLooks, listingLabels } from './labels';
import { addEntries, useActivity } from './store';

type Filter = Omit<EntryFilter, 'registryId'>;

const healths = ['healthy', 'degraded', 'down'] as const;
const any = { value: '', label: 'Any' } as const;

function Filters({ filter, onChange }: { filter: Filter; onChange(filter: Filter): void }) {
  return (
    <div className="grid shrink-0 grid-cols-[repeat(2,minmax(0,20rem))_repeat(2,minmax(7rem,10rem))] gap-2 border-b px-4 pt-2 pb-3">
      <TextField
        label="Name"
        value={filter.query ?? ''}
        onChange={(query) => onChange({ ...filter, query })}
      />
      <TextField
        label="Capability or tag"
        value={filter.tag ?? ''}
        onChange={(tag) => onChange({ ...filter, tag })}
      />
      <Select
        label="Protocol"
        options={[any, ...versions.map((value) => ({ value, label: value }))]}
        value={filter.version ?? ''}
        onChange={(version) => onChange({ ...filter, version })}
      />
      <Select
        label="Health"
        options={[any, ...healths.map((value) => ({ value, label: healthLooks[value].label }))]}
        value={filter.health ?? ''}
        onChange={(health) => onChange({ ...filter, health: health || undefined })}
      />
    </div>
  );
}

function Row({ entry, ticked, onTick }: { entry: Entry; ticked: boolean; onTick(): void }) {
  const { name, source, endpoint, instances, findings, cardFrom } = entry;
  const facts = [
    listingLabels[source.listing],
    endpoint?.version,
    endpoint && cardLabels[cardFrom],
    instances.length > 0 && plural(instances.length, 'instance'),
  ];
  return (
    <>
      {/* An option may hold no control, so from the keyboard it is Space on the list that ticks. */}
      <span aria-hidden data-tick className="-m-2 p-2 pl-3" onClick={onTick}>
        <span
          className={clsx(
            'flex size-3.5 items-center justify-center rounded-xs border',
            ticked ? 'border-primary bg-primary text-white' : 'border-muted bg-surface',
          )}
        >
          {ticked && <Check className="size-3" strokeWidth={3} />}
        </span>
      </span>
      <div className="min-w-0 flex-1">
        <p className="truncate text-base font-medium">{name}</p>
        <p className="truncate text-muted">{facts.filter(Boolean).join(' · ')}</p>
      </div>
      {ticked && <span className="sr-only">Ticked</span>}
      {findings.length > 0 && (
        <span className="flex items-center gap-1 text-warn">
          <TriangleAlert /> {findings.length} <span className="sr-only">disagreements</span>
        </span>
      )}
      {entry.agentId && <Badge tone="accent">Added</Badge>}
      <HealthBadge health={entry.health} />
    </>
  );
}

function NothingYet({ connection }: { connection: Connection }) {
  if (useActivity(connection.id).scan)
    return <Empty icon={Radar} title="Scanning…" text="Agents appear here as they are found." />;
  if (!connection.lastScanAt) {
    return (
      <Empty
        icon={Radar}
        title="Not scanned yet"
        text="A scan lists the agents in Nacos and asks each for its card."
      />
    );
  }
  return (
    <Empty
      icon={SearchX}
      title="No agents were found"
      text="They may be in another namespace or group. Scope can also ask services that are not marked as agents for a card."
    >
      <Button onClick={() => openDialog(<ConnectionDialog connection={connection} />)}>
        Change the namespace or group…
      </Button>
    </Empty>
  );
}

export function Results({ connection }: { connection: Connection }) {
  const registryId = connection.id;
  const [filter, setFilter] = useState<Filter>({});
  const [pickedKey, setPickedKey] = useState<string>();
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const paging = usePaging();
  const query = useQuery('registries.entries', { registryId, ...filter, ...paging.range }, [
    'scan',
    'agents',
  ]);
  const total = query.data?.total ?? 0;
  const shownKey = total > 0 ? (pickedKey ?? query.data?.items[0]?.key) : undefined;

  const tick = (key: string) =>
    setTicked(new Set(ticked.has(key) ? [...ticked].filter((each) => each !== key) : [...ticked, key]));
  const allKeys = () => call('registries.keys', { registryId, ...filter });
  const tickAll = async (all: boolean) => setTicked(new Set(all ? await allKeys() : []));
  /** With nothing ticked, the buttons are for all that the filter shows. */
  const addChosen = async () => addEntries(ticked.size > 0 ? [...ticked] : await allKeys());
  const isScanning = useActivity(registryId).scan !== undefined;
  const addAllLabel = total === 1 ? 'Add it' : `Add all ${total}`;
  const isUnready = ticked.size === 0 && (total === 0 || isScanning);
  const adding = useAction(async () => {
    const work = addChosen();
    report(work);
    await work;
    setTicked(new Set());
  });
  function tickBySpace(event: KeyboardEvent) {
    if (event.key !== ' ' || !shownKey) return;
    event.preventDefault();
    tick(shownKey);
  }
  /** Ticks go with the filter, so that nothing out of sight is added. */
  function narrow(next: Filter) {
    setFilter(next);
    setPickedKey(undefined);
    setTicked(new Set());
    paging.setOffset(0);
  }

  if (query.data?.total === 0 && !query.stale && !Object.values(filter).some(Boolean))
    return <NothingYet connection={connection} />;
  const list = (
    <>
      <Toolbar>
        <Checkbox
          className="flex-1 pl-1"
          label={`All ${plural(total, 'agent')}`}
          value={total > 0 && ticked.size >= total}
          onChange={(all) => report(tickAll(all))}
        />
        <Button small disabled={isUnready} onClick={() => askToCheck(ticked.size || total, addChosen)}>
          Check…
        </Button>
        <Button small variant="primary" disabled={isUnready} busy={adding.busy} onClick={adding.run}>
          {ticked.size > 0 ? `Add ${ticked.size} ticked` : addAllLabel}
        </Button>
      </Toolbar>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the key comes from the list box inside. */}
      <div className="flex min-h-0 flex-1 flex-col" onKeyDown={tickBySpace}>
        <PagedList
          label="Scan results"
          focusTarget="scan-results"
          {...{ paging, query }}
          rowHeight={48}
          isSelected={({ key }) => key === shownKey}
          onSelect={({ key }) => setPickedKey(key)}
          empty={<Empty icon={SearchX} title="No agent matches" />}
        >
          {(entry) => <Row entry={entry} ticked={ticked.has(entry.key)} onTick={() => tick(entry.key)} />}
        </PagedList>
      </div>
    </>
  );
  return (
    <>
      <Filters filter={filter} onChange={narrow} />
      <Split
        id="registry"
        size="45%"
        first={list}
        second={shownKey && <EntryView key={shownKey} entryKey={shownKey} />}
      />
    </>
  );
}
