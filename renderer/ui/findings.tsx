import clsx from 'clsx';
import { CircleX, Info, TriangleAlert } from 'lucide-react';
import { use } from 'react';
import type { Finding } from '#shared/finding';
import { plural } from '#shared/format';
import { InspectContext } from './inspect';
import { Capped } from './layout';

const levels = {
  error: { Icon: CircleX, colour: 'text-bad' },
  warning: { Icon: TriangleAlert, colour: 'text-warn' },
  info: { Icon: Info, colour: 'text-accent' },
};

interface Props {
  findings: Finding[];
  /** Shows a place in the JSON beside the list. */
  onLocate?(pointer: string): void;
}

function FindingRow({ finding, onLocate }: { finding: Finding } & Pick<Props, 'onLocate'>) {
  const inspect = use(InspectContext);
  const { level, pointer, exchangeId, frame, count = 1 } = finding;
  const { Icon, colour } = levels[level];

  return (
    <div className="flex gap-2.5 px-3 py-2">
      <Icon role="img" aria-label={level} className={clsx('mt-0.75', colour)} />
      <div className="min-w-0 wrap-anywhere">
        <p>{finding.message}</p>
        {finding.fix && <p className="text-muted">{finding.fix}</p>}
        <p className="mt-0.5 flex flex-wrap gap-x-3 text-sm text-muted">
          <span>{finding.rule}</span>
          {finding.spec && <span>{finding.spec}</span>}
          {count > 1 && <span>{plural(count, 'time')}</span>}
          {onLocate && pointer !== undefined && (
            <button type="button" className="link text-left" onClick={() => onLocate(pointer)}>
              {pointer || 'The whole card'}
            </button>
          )}
          {!onLocate && pointer && <span>{pointer}</span>}
          {inspect && exchangeId !== undefined && (
            <button type="button" className="link" onClick={() => inspect({ exchangeId, frame, pointer })}>
              Show the bytes
            </button>
          )}
        </p>
      </div>
    </div>
  );
}

export function Findings({ findings, onLocate }: Props) {
  if (findings.length === 0) return null;
  return (
    <div className="divide-y rounded-lg border">
      <Capped items={findings}>{(finding) => <FindingRow finding={finding} onLocate={onLocate} />}</Capped>
    </div>
  );
}
