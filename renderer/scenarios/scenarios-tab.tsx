import { FlaskConical, Plus } from 'lucide-react';
import type { Agent } from '#shared/api/agents';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { ExportMenu } from '../card/export-menu';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { Capped } from '../ui/capped';
import { Toolbar } from '../ui/layout';
import { Split } from '../ui/split';
import { Empty, Pending } from '../ui/states';
import { OutcomeBadge } from './run-results';
import { ScenarioView } from './scenario-view';
import { select, useScenarios } from './store';

export function ScenariosTab({ agent: { id: agentId, name: agentName } }: { agent: Agent }) {
  const { data: scenarios, problem } = useQuery('scenarios.list', { agentId }, ['scenarios']);
  const chosen = useScenarios(({ selected }) => selected[agentId]);
  const drafts = useScenarios((state) => state.drafts);
  if (!scenarios) return <Pending problem={problem} />;
  const selected = chosen ?? scenarios[0]?.id;
  const begin = () => select(agentId, 'new');

  if (!selected) {
    return (
      <Empty
        icon={FlaskConical}
        title="No scenarios yet"
        text="A scenario is a conversation with expectations. Save one from the Chat tab, or write one here."
      >
        <Button icon={Plus} onClick={begin}>
          New scenario
        </Button>
      </Empty>
    );
  }

  const list = (
    <>
      <Toolbar>
        <ExportMenu
          label="Report"
          small
          name={`${agentName} report`}
          render={(format) => call('qa.report', { agentId, format })}
        />
        <IconButton small label="New scenario" icon={Plus} className="ml-auto" onClick={begin} />
      </Toolbar>
      <nav aria-label="Scenarios" className="min-h-0 flex-1 overflow-y-auto p-1.5">
        <Capped items={scenarios}>
          {({ id, name, outcome }) => (
            <button
              type="button"
              aria-current={id === selected}
              className="flex h-8 w-full items-center gap-2 rounded-md px-2 text-left hover:bg-hover aria-[current=true]:bg-active"
              onClick={() => select(agentId, id)}
            >
              <span className="flex-1 truncate">{name}</span>
              {drafts[id] ? (
                <Badge tone="warn">not saved</Badge>
              ) : (
                outcome && <OutcomeBadge outcome={outcome} />
              )}
            </button>
          )}
        </Capped>
      </nav>
    </>
  );
  const view = (
    <ScenarioView key={selected} agentId={agentId} scenarioId={selected === 'new' ? undefined : selected} />
  );
  return <Split id="scenarios" size={220} min={160} first={list} second={view} />;
}
