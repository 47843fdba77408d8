import clsx from 'clsx';
import { Plus, VenetianMask } from 'lucide-react';
import type { MockSummary } from '#shared/api/mocks';
import { useQuery } from '../api/query';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { openDialog } from '../ui/dialog';
import { PageHeader } from '../ui/page-header';
import { Split } from '../ui/split';
import { Empty, Pending } from '../ui/states';
import { useMockPlace } from './actions';
import { MockView } from './mock-view';
import { NewMockDialog } from './new-mock-dialog';

export const askForNew = () => openDialog(<NewMockDialog />);

function MockList({ mocks, selectedId }: { mocks: MockSummary[]; selectedId: string }) {
  return (
    <>
      <div className="flex h-11 shrink-0 items-center justify-between border-b pr-2 pl-4">
        <h1 className="text-lg font-semibold">Mocks</h1>
        <IconButton label="New mock" icon={Plus} onClick={askForNew} />
      </div>
      <ul aria-label="Mocks" className="min-h-0 flex-1 overflow-y-auto p-1.5">
        {mocks.map(({ id, name, url, hasFaults }) => (
          <li key={id}>
            <button
              type="button"
              aria-current={id === selectedId}
              onClick={() => useMockPlace.setState({ mockId: id })}
              className={clsx(
                'flex w-full items-center gap-2.5 rounded-md px-2.5 py-1.5 text-left',
                id === selectedId ? 'bg-active' : 'hover:bg-hover',
              )}
            >
              <span className={clsx('size-2 shrink-0 rounded-full', url ? 'bg-ok' : 'border border-muted')} />
              <span className="min-w-0 flex-1">
                <span className="block truncate font-medium">{name}</span>
                <span className="block truncate text-sm text-muted">
                  {url ? new URL(url).host : 'Stopped'}
                </span>
              </span>
              {hasFaults && <Badge tone="warn">Faults</Badge>}
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

export function MocksPage() {
  const { data: mocks, problem } = useQuery('mocks.list', {}, ['mocks']);
  const chosenId = useMockPlace((place) => place.mockId);
  if (!mocks) return <Pending problem={problem} />;
  const selected = mocks.find(({ id }) => id === chosenId) ?? mocks[0];
  if (!selected) {
    return (
      <>
        <PageHeader title="Mocks" />
        <Empty
          icon={VenetianMask}
          title="No mocks yet"
          text="A mock stands in for an agent. It serves the same card, answers as you say or as the agent once did, and shows what your client sends."
        >
          <Button variant="primary" onClick={askForNew}>
            New mock
          </Button>
        </Empty>
      </>
    );
  }
  return (
    <Split
      id="mocks"
      size={188}
      min={180}
      first={<MockList mocks={mocks} selectedId={selected.id} />}
      second={<MockView key={selected.id} mockId={selected.id} />}
    />
  );
}
