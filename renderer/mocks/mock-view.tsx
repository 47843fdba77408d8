import { Ellipsis, MessageSquare, Play, Square } from 'lucide-react';
import type { ComponentType } from 'react';
import type { Mock } from '#shared/api/mocks';
import { useAction } from '../api/action';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { Button, CopyButton, IconButton } from '../ui/button';
import { Menu, MenuItem } from '../ui/menu';
import { ProblemView } from '../ui/problem';
import { Pending } from '../ui/states';
import { Tabs } from '../ui/tabs';
import { askToRemove, askToRename, chatWith, type MockTab, useMockPlace } from './actions';
import { CardTab } from './card-tab';
import { FaultsTab } from './faults-tab';
import { RepliesTab } from './replies-tab';
import { RequestsTab } from './requests-tab';
import { SettingsTab } from './settings-tab';

const views: Record<MockTab, ComponentType<{ mock: Mock }>> = {
  requests: RequestsTab,
  replies: RepliesTab,
  faults: FaultsTab,
  card: CardTab,
  settings: SettingsTab,
};

export function MockView({ mockId }: { mockId: string }) {
  const { data: mock, problem } = useQuery('mocks.get', { mockId }, ['mocks']);
  const tab = useMockPlace((place) => place.tab);
  const isStarting = useMockPlace((place) => place.startingId === mockId);
  const action = useAction((work: () => unknown) => work());
  if (!mock || isStarting) return <Pending problem={problem} />;
  const { settings, status } = mock;
  const View = views[tab];
  const tabs = [
    { id: 'requests', title: 'Requests' },
    { id: 'replies', title: 'Replies', count: settings.replies.length + mock.recorded.length || undefined },
    {
      id: 'faults',
      title: 'Faults',
      count: Object.values(settings.faults).filter(Boolean).length || undefined,
    },
    { id: 'card', title: 'Card' },
    { id: 'settings', title: 'Settings' },
  ] as const;

  return (
    <>
      <div className="flex h-11 shrink-0 items-center gap-2.5 pt-1 pr-2 pl-4">
        <h2 title={settings.name} className="truncate text-lg font-semibold">
          {settings.name}
        </h2>
        {status && (
          <span className="flex min-w-0 items-center gap-0.5">
            <span className="wire truncate text-muted">{status.url}</span>
            <CopyButton label="Copy the mock's URL" text={() => status.url} />
          </span>
        )}
        <div className="ml-auto flex shrink-0 items-center gap-1.5">
          <Button icon={MessageSquare} onClick={() => action.run(() => chatWith(mockId))}>
            Chat with it
          </Button>
          <Button
            variant={status ? 'plain' : 'primary'}
            icon={status ? Square : Play}
            busy={action.busy}
            onClick={() => action.run(() => call(status ? 'mocks.stop' : 'mocks.start', { mockId }))}
          >
            {status ? 'Stop' : 'Start'}
          </Button>
          <Menu align="end" trigger={<IconButton label="Mock actions" icon={Ellipsis} />}>
            <MenuItem onSelect={() => askToRename(mock)}>Rename mock…</MenuItem>
            <MenuItem onSelect={() => askToRemove(mock)}>Remove mock…</MenuItem>
          </Menu>
        </div>
      </div>
      <Tabs label="Mock" items={tabs} value={tab} onChange={(id) => useMockPlace.setState({ tab: id })}>
        <div className="flex max-h-40 shrink-0 flex-col gap-2 overflow-y-auto border-b p-2 empty:hidden">
          {action.problem && <ProblemView problem={action.problem} />}
          {status?.nacosProblem && <ProblemView problem={status.nacosProblem} />}
          {status?.notices.map((message) => (
            <ProblemView warning key={message} problem={{ message }} />
          ))}
        </div>
        <View mock={mock} />
      </Tabs>
    </>
  );
}
