import { Ellipsis, Play, Plus } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { fail } from '#shared/problem';
import { mostRepeats } from '#shared/scenario';
import { useAction } from '../api/action';
import { call } from '../api/client';
import { cancelJob } from '../api/jobs';
import { useQuery } from '../api/query';
import { Button, IconButton } from '../ui/button';
import { confirm } from '../ui/dialog';
import { TextField } from '../ui/field';
import { Page, Section } from '../ui/layout';
import { Menu, MenuItem } from '../ui/menu';
import { ProblemView } from '../ui/problem';
import { Pending } from '../ui/states';
import { blankTurn, type Draft, toDraft } from './draft';
import { RunOptions } from './run-options';
import { RunResults } from './run-results';
import { runScenario, saveDraft, select, setDraft, useScenarios } from './store';
import { TurnEditor } from './turn-editor';

const blank: Draft = { name: '', address: '', turns: [blankTurn] };

function Editor({ draft, onChange }: { draft: Draft; onChange(draft: Draft): void }) {
  const { turns } = draft;
  const change = (fields: Partial<Draft>) => onChange({ ...draft, ...fields });
  return (
    <Section title="Scenario">
      <div className="grid gap-3 @lg:grid-cols-2">
        <TextField label="Name" value={draft.name} onChange={(name) => change({ name })} />
        <TextField
          label="Address"
          placeholder="This agent"
          hint="Such as {{url}}. The agent there gets only its own credentials."
          value={draft.address}
          onChange={(address) => change({ address })}
        />
      </div>
      {turns.map((turn, index) => (
        <TurnEditor
          key={index}
          number={index + 1}
          value={turn}
          onChange={(changed) => change({ turns: turns.with(index, changed) })}
          onRemove={turns.length > 1 ? () => change({ turns: turns.toSpliced(index, 1) }) : undefined}
        />
      ))}
      <Button icon={Plus} className="self-start" onClick={() => change({ turns: [...turns, blankTurn] })}>
        Add a turn
      </Button>
    </Section>
  );
}

function askToDelete(agentId: string, scenarioId: number, name: string) {
  confirm({
    title: 'Delete this scenario?',
    description: `“${name}” and its results are deleted from the workspace. This cannot be undone.`,
    action: 'Delete',
    danger: true,
    async onSubmit() {
      await call('scenarios.remove', { scenarioId });
      select(agentId, undefined);
    },
  });
}

function readRepeats(typed: string): number {
  const repeats = Number(typed);
  if (Number.isInteger(repeats) && repeats >= 1 && repeats <= mostRepeats) return repeats;
  fail('invalid-input', `The number of times must be from 1 to ${mostRepeats}.`);
}

/** With no `scenarioId`, a new one. */
export function ScenarioView({ agentId, scenarioId }: { agentId: string; scenarioId?: number }) {
  const input = scenarioId ? { scenarioId } : undefined;
  const saved = useQuery('scenarios.get', input, ['scenarios']);
  const latest = useQuery('scenarios.latestRun', input, ['scenarios']).data;
  const sets = useQuery('variables.list', {}, ['scenarios']).data ?? {};
  const { drafts, jobs, everyInterface, repeats, variableSet: chosenSet } = useScenarios();
  const variableSet = Object.hasOwn(sets, chosenSet) ? chosenSet : undefined;
  const key = scenarioId ?? agentId;
  const edited = drafts[key];
  const draft = edited ?? (scenarioId ? saved.data && toDraft(saved.data.scenario) : blank);
  const job = scenarioId && jobs[scenarioId];

  const action = useAction(async (runs: boolean) => {
    if (draft && (edited || !scenarioId)) await saveDraft(agentId, scenarioId, draft);
    if (runs && scenarioId)
      await runScenario({ scenarioId, variableSet, everyInterface, repeats: readRepeats(repeats) });
  });

  // The results are above the editor, where whoever pressed Run may not be looking.
  const top = useRef<HTMLDivElement>(null);
  const startedAt = latest?.startedAt;
  useEffect(() => {
    if (startedAt) top.current?.closest('section')?.scrollTo({ top: 0 });
  }, [startedAt]);

  function discard() {
    setDraft(key, undefined);
    if (!scenarioId) select(agentId, undefined);
  }

  if (!draft) return <Pending problem={saved.problem} />;
  return (
    <>
      <div className="flex shrink-0 flex-col gap-2 border-b px-3 py-2">
        <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
          {scenarioId && <RunOptions sets={sets} variableSet={variableSet} />}
          <span className="ml-auto flex items-center gap-1.5">
            {job && (
              <>
                <span role="status" className="text-sm text-muted tabular-nums">
                  {job.total > 0 && `${job.done} of ${job.total}`}
                </span>
                <Button onClick={() => cancelJob(job.jobId)}>Stop</Button>
              </>
            )}
            {(edited || !scenarioId) && !job && (
              <>
                <Button variant="ghost" onClick={discard}>
                  Discard
                </Button>
                <Button variant={scenarioId ? 'plain' : 'primary'} onClick={() => action.run(false)}>
                  Save
                </Button>
              </>
            )}
            {scenarioId && (
              <>
                <Button
                  variant="primary"
                  icon={Play}
                  busy={Boolean(job)}
                  onClick={() => job || action.run(true)}
                >
                  Run
                </Button>
                <Menu align="end" trigger={<IconButton label="Scenario actions" icon={Ellipsis} />}>
                  <MenuItem
                    disabled={Boolean(job)}
                    onSelect={() => askToDelete(agentId, scenarioId, draft.name)}
                  >
                    Delete scenario…
                  </MenuItem>
                </Menu>
              </>
            )}
          </span>
        </div>
        {action.problem && <ProblemView problem={action.problem} />}
      </div>
      <Page label="Scenario">
        {latest && (
          <div ref={top}>
            <RunResults run={latest} running={Boolean(job)} />
          </div>
        )}
        <Editor draft={draft} onChange={(changed) => setDraft(key, changed)} />
      </Page>
    </>
  );
}
