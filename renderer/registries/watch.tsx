import { Eye } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { Connection } from '#shared/api/registries';
import { type Problem, toProblem } from '#shared/problem';
import { call, newId } from '../api/client';
import { cancelJob } from '../api/jobs';
import { Button } from '../ui/button';
import { update, useActivity } from './store';

const restMs = 3000;

/** Polls while the user watches this connection and has it in view. Gives the last round's failure. */
export function useWatch(connection: Connection | undefined): Problem | undefined {
  const registryId = connection?.id ?? '';
  const { watching, scan } = useActivity(registryId);
  const isOn = Boolean(watching && connection?.enabled && !scan);
  const [problem, setProblem] = useState<Problem>();

  useEffect(() => {
    if (!isOn) return;
    const jobId = newId();
    let active = true;
    let timer: number | undefined;
    async function poll() {
      const failure = await call('registries.poll', { registryId, jobId }).then(() => undefined, toProblem);
      if (!active) return;
      setProblem(failure);
      timer = window.setTimeout(poll, restMs);
    }
    void poll();
    return () => {
      active = false;
      clearTimeout(timer);
      setProblem(undefined);
      cancelJob(jobId);
    };
  }, [registryId, isOn]);

  return problem && { ...problem, message: `This may be out of date. ${problem.message}` };
}

export function WatchButton({ connection: { id, enabled } }: { connection: Connection }) {
  const watching = Boolean(useActivity(id).watching && enabled);
  return (
    <Button
      variant="ghost"
      icon={Eye}
      title="Follow agents, instances and configs as they change"
      aria-pressed={watching}
      disabled={!enabled}
      onClick={() => update(id, { watching: !watching })}
    >
      {watching ? 'Watching' : 'Watch'}
    </Button>
  );
}
