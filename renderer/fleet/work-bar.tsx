import { X } from 'lucide-react';
import type { Batch } from '#shared/api/qa';
import { formatCount, plural } from '#shared/format';
import { Button, IconButton } from '../ui/button';
import { Capped } from '../ui/capped';
import { Disclosure } from '../ui/disclosure';
import { report } from '../ui/toast';
import { cancelWork, dismissWork, useWork, type Work } from './store';

const words: Record<Work['kind'], { doing: string; did: string; changed: string }> = {
  import: { doing: 'Importing', did: 'Imported', changed: 'new or changed' },
  refresh: { doing: 'Refreshing', did: 'Refreshed', changed: 'changed' },
  validate: { doing: 'Validating', did: 'Validated', changed: 'changed' },
};

function Outcome({
  kind,
  batch: { succeeded, changed, failures, cancelled },
}: {
  kind: Work['kind'];
  batch: Batch;
}) {
  return (
    <>
      <div className="flex min-w-0 flex-1 flex-col gap-0.5 py-0.5">
        <p role="status">
          {cancelled && 'Cancelled. '}
          {words[kind].did} {plural(succeeded, 'card')}, {formatCount(changed)} {words[kind].changed}.
        </p>
        {failures.length > 0 && (
          <Disclosure
            summary={<span className="text-bad">{plural(failures.length, 'card')} could not be read</span>}
          >
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls. */}
            <section aria-label="Failures" tabIndex={0} className="max-h-48 overflow-y-auto">
              <Capped items={failures}>
                {({ target, problem }) => (
                  <p className="py-0.5 wrap-anywhere">
                    <span className="mr-2 font-medium">{target}</span> {problem.message}{' '}
                    <span className="text-muted">{problem.hint}</span>
                  </p>
                )}
              </Capped>
            </section>
          </Disclosure>
        )}
      </div>
      <IconButton small label="Dismiss" icon={X} className="self-start" onClick={dismissWork} />
    </>
  );
}

function Progress({ work: { jobId, kind, done, total, cancelled } }: { work: Work }) {
  const { doing } = words[kind];
  return (
    <>
      <span className="w-48 tabular-nums">
        {doing} {formatCount(done)} of {formatCount(total)}
      </span>
      <div
        role="progressbar"
        aria-label={doing}
        aria-valuenow={done}
        aria-valuemax={total}
        className="h-1.5 flex-1 overflow-hidden rounded-full bg-active"
      >
        <div className="h-full bg-primary" style={{ width: `${(100 * done) / (total || 1)}%` }} />
      </div>
      <Button small disabled={cancelled} onClick={() => report(cancelWork(jobId))}>
        Cancel
      </Button>
    </>
  );
}

export function WorkBar() {
  const { work } = useWork();
  if (!work) return null;
  return (
    <div className="flex shrink-0 items-center gap-3 border-b bg-sunken py-1.5 pr-2 pl-4 text-sm">
      {work.batch ? <Outcome kind={work.kind} batch={work.batch} /> : <Progress work={work} />}
    </div>
  );
}
