import { Ellipsis, RefreshCw } from 'lucide-react';
import type { Agent } from '#shared/api/agents';
import { cancelJob } from '../api/jobs';
import { DriftBadge, StaleBadge } from '../card/badges';
import { CommandItem, runCommand } from '../shell/commands';
import { showAgent } from '../shell/navigation';
import { Badge } from '../ui/badge';
import { IconButton } from '../ui/button';
import { Menu, MenuSeparator } from '../ui/menu';
import { canRefresh, useRefreshJobs } from './actions';
import { BindingSwitcher } from './binding-switcher';
import { ReachabilityMark } from './reachability';

function RefreshButton({ agentId }: { agentId: string }) {
  const jobId = useRefreshJobs((jobs) => jobs[agentId]);
  return (
    <IconButton
      label={jobId ? 'Cancel the refresh' : 'Refresh card'}
      icon={RefreshCw}
      busy={jobId !== undefined}
      onClick={() => (jobId ? cancelJob(jobId) : runCommand('agent.refresh'))}
    />
  );
}

export function AgentHeader({ agent }: { agent: Agent }) {
  return (
    <div className="flex h-11 shrink-0 items-center gap-2.5 pt-1 pr-2 pl-4">
      <h1 title={agent.name} className="truncate text-lg font-semibold">
        {agent.name}
      </h1>
      {agent.version && (
        <span className="max-w-24 shrink-0 truncate text-sm text-muted">{agent.version}</span>
      )}
      <ReachabilityMark labelled agent={agent} />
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
