import { useEffect, useMemo } from 'react';
import { isSameEndpoint } from '#shared/a2a/choose-endpoint';
import type { Agent } from '#shared/api/agents';
import { useQuery } from '../api/query';
import type { AgentTab } from '../shell/feature';
import { showAgent, useNavigation, useShownTabs } from '../shell/navigation';
import { Boundary } from '../ui/boundary';
import type { Remedies } from '../ui/next-steps';
import { RemedyContext } from '../ui/next-steps';
import { ProblemView } from '../ui/problem';
import { Pending } from '../ui/states';
import { Tabs } from '../ui/tabs';
import { report, toast } from '../ui/toast';
import { configure } from './actions';
import { AgentHeader } from './agent-header';
import { isListed } from './endpoints';

function remediesFor(agent: Agent): Remedies {
  return {
    apply({ endpoint }) {
      // One of the card's own is not "by hand", so that its leaving the card is noticed.
      const applied = configure(agent, { choice: { endpoint, manual: !isListed(agent, endpoint) } });
      report(applied.then(() => toast({ message: 'The endpoint is changed.', hint: endpoint.url })));
    },
    isApplied: ({ endpoint }) => agent.endpoint !== undefined && isSameEndpoint(agent.endpoint, endpoint),
  };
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

  const remedies = useMemo(() => agent && remediesFor(agent), [agent]);

  if (!agent || !tab) return <Pending problem={problem} />;
  return (
    <RemedyContext value={remedies}>
      <AgentHeader agent={agent} />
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
