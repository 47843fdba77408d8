import { Search } from 'lucide-react';
import { useEffect } from 'react';
import type { AppInfo } from '#shared/api/app';
import { AgentPage } from '../agents/agent-page';
import { useQuery } from '../api/query';
import { useConnection } from '../api/socket';
import { previewFile } from '../discovery/store';
import { UrlBar } from '../discovery/url-bar';
import { Boundary } from '../ui/boundary';
import { Button } from '../ui/button';
import { useFileDrop } from '../ui/file-drop';
import { useFocusTarget } from '../ui/focus';
import { ProblemView } from '../ui/problem';
import { Shortcut } from '../ui/shortcut';
import { Split } from '../ui/split';
import { Pending } from '../ui/states';
import { report } from '../ui/toast';
import { isWorkspaceFile, openDroppedWorkspace } from '../workspace/dropped';
import { WorkspaceNotice } from '../workspace/notice';
import { WorkspaceMenu } from '../workspace/workspace-menu';
import { runCommand } from './commands';
import { agentTabs, banners, pages } from './features';
import { useNavigation } from './navigation';
import { Sidebar } from './sidebar';
import { StatusBar } from './status-bar';
import { Welcome } from './welcome';

const connectionLost = {
  message: 'The connection to A2A Loupe is lost. Trying again…',
  hint: 'Everything shown is saved. If the server was restarted, open the new address that it printed.',
};

/** With nothing selected the first agent is, and a workspace with no agent welcomes the user. */
function Start() {
  // More than one, since a list leaves out those that are damaged.
  const { data, problem } = useQuery('agents.list', { offset: 0, limit: 20 }, ['agents']);
  const agentId = data?.items[0]?.id;
  useEffect(() => {
    if (agentId) useNavigation.setState({ agentId });
  }, [agentId]);
  return data?.items.length === 0 ? <Welcome /> : <Pending problem={problem} />;
}

function Content() {
  const page = useNavigation((state) => pages.find(({ id }) => id === state.page));
  const agentId = useNavigation((state) => state.agentId);
  const content = useFocusTarget<HTMLElement>('content');
  const agentView = agentId ? <AgentPage agentId={agentId} tabs={agentTabs} /> : <Start />;
  return (
    <main
      ref={content}
      tabIndex={-1}
      className="outline-none mr-2 flex min-h-0 flex-1 flex-col overflow-hidden rounded-lg border bg-surface"
    >
      <Boundary key={page?.id ?? agentId}>{page ? <page.View /> : agentView}</Boundary>
    </main>
  );
}

function openDropped(file: File) {
  report(isWorkspaceFile(file) ? openDroppedWorkspace(file) : previewFile(file));
}

export function Window({ info }: { info: AppInfo }) {
  const lost = useConnection() === 'lost';
  const drop = useFileDrop(([file]) => file && openDropped(file));
  return (
    <div className="flex min-h-0 flex-1 flex-col" {...drop.handlers}>
      <header className="grid h-11 shrink-0 grid-cols-[minmax(10rem,1fr)_minmax(0,44rem)_minmax(max-content,1fr)] items-center gap-3 px-2">
        <WorkspaceMenu name={info.workspace.name} />
        <UrlBar />
        <Button
          variant="ghost"
          icon={Search}
          className="justify-self-end"
          onClick={() => runCommand('view.palette')}
        >
          Search <Shortcut keys="Mod+K" />
        </Button>
      </header>
      <div className="flex flex-col gap-2 px-2 pb-2 empty:hidden">
        {lost && <ProblemView problem={connectionLost} />}
        {banners.map((Banner, index) => (
          <Banner key={index} />
        ))}
        <WorkspaceNotice info={info} />
      </div>
      <Split id="window" seamless size={216} min={168} first={<Sidebar />} second={<Content />} />
      <StatusBar version={info.version} dropping={drop.over} />
    </div>
  );
}
