import { Ellipsis, RefreshCw } from 'lucide-react';
import { useCallback, useEffect } from 'react';
import type { Agent } from '#shared/api/agents';
import type { Remedy } from '#shared/problem';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { DriftBadge, StaleBadge } from '../card/badges';
import { CommandItem, runCommand } from '../shell/commands';
import type { AgentTab } from '../shell/feature';
import { showAgent, useNavigation, useShownTabs } from '../shell/navigation';
import { Badge } from '../ui/badge';
import { IconButton } from '../ui/button';
import { RemedyContext } from '../ui/inspect';
import { Menu, MenuSeparator } from '../ui/menu';
import { ProblemView } from '../ui/problem';
import { Boundary, Pending } from '../ui/states';
import { Tabs } from '../ui/tabs';
import { report, toast } from '../ui/toast';
import { canRefresh, configure, useRefreshJobs } from './actions';
import { BindingSwitcher } from './binding-switcher';
import { isListed } from './endpoints';
import { ReachabilityMark } from './reachability';

function RefreshButton({ agentId }: { agentId: string }) {
  const jobId = useRefreshJobs((jobs) => jobs[agentId]);
  return (
    <IconButton
      label={jobId ? 'Cancel the refresh' : 'Refresh card'}
      icon={RefreshCw}
      busy={jobId !== undefined}
      onClick={() => (jobId ? report(call('jobs.cancel', { jobId })) : runCommand('agent.refresh'))}
    />
  );
}

function Header({ agent }: { agent: Agent }) {
  return (
    <div className="flex h-11 shrink-0 items-center gap-2.5 pt-1 pr-2 pl-4">
      <h1 title={agent.name} className="truncate text-lg font-semibold">
        {agent.name}
      </h1>
      {agent.version && (
        <span className="max-w-24 shrink-0 truncate text-sm text-muted">{agent.version}</span>
      )}
      <ReachabilityMark labelled reachability={agent.reachability} />
      <StaleBadge agent={agent} />
      {agent.drift && (
        <button type="button" className="flex rounded" onClick={() => showAgent(agent.id, 'versions')}>
          <DriftBadge drift={agent.drift} />
        </button>
      )}
      {!agent.drift && agent.approvedCardId !== undefined && <Badge tone="ok">Approved</Badge>}
      {agent.settings.skipTlsVerification && <Badge tone="warn">TLS not verified</Badge>}
      <div className="ml-auto flex shrink-0 items-center gap-1">
        <BindingSwitcher agent={agent} />
        {canRefresh(agent) && <RefreshButton agentId={agent.id} />}
        <Menu align="end" trigger={<IconButton label="Agent actions" icon={Ellipsis} />}>
          <CommandItem id="agent.diagnose" />
          <CommandItem id="agent.editCard" />
          <CommandItem id="agent.report" />
          <CommandItem id="agent.mock" />
          <MenuSeparator />
          <CommandItem id="agent.rename" />
          <CommandItem id="agent.remove" />
        </Menu>
      </div>
    </div>
  );
}

interface Props {
  agentId: string;
  tabs: AgentTab[];
}

export function AgentPage({ agentId, tabs: allTabs }: Props) {
  const { data: agent, problem } = useQuery('agents.get', { agentId }, ['agents']);
  const tabs = allTabs.filter(({ appliesTo }) => !appliesTo || (agent && appliesTo(agent)));
  const tab = useNavigation((state) => tabs.find(({ id }) => id === state.tab)) ?? tabs[0];

  useEffect(() => useShownTabs.setState({ ids: tabs.map(({ id }) => id) }));

  const gone = problem?.code === 'not-found';
  useEffect(() => {
    if (gone) showAgent(undefined);
  }, [gone]);

  const applyRemedy = useCallback(
    ({ endpoint }: Remedy) => {
      if (!agent) return;
      // One of the card's own is not "by hand", so that its leaving the card is noticed.
      const applied = configure(agent, { choice: { endpoint, manual: !isListed(agent, endpoint) } });
      report(applied.then(() => toast({ message: 'The endpoint is changed.', hint: endpoint.url })));
    },
    [agent],
  );

  if (!agent || !tab) return <Pending problem={problem} />;
  return (
    <RemedyContext value={applyRemedy}>
      <Header agent={agent} />
      <Tabs label="Agent" items={tabs} value={tab.id} onChange={(id) => showAgent(agentId, id)}>
        <div className="flex max-h-40 shrink-0 flex-col gap-2 overflow-y-auto border-b p-2 empty:hidden">
          {agent.endpointProblem && <ProblemView problem={agent.endpointProblem} />}
          {agent.notices.map((notice) => (
            <ProblemView warning key={notice.message} problem={notice} />
          ))}
        </div>
        <Boundary key={tab.id}>
          <tab.View agent={agent} />
        </Boundary>
      </Tabs>
    </RemedyContext>
  );
}
