import clsx from 'clsx';
import { CircleX, Info, TriangleAlert } from 'lucide-react';
import { type ReactNode, use } from 'react';
import type { Finding } from '#shared/finding';
import { plural } from '#shared/format';
import { Badge } from './badge';
import { Capped } from './capped';
import { InspectContext } from './inspect';

const levels = {
  error: { Icon: CircleX, colour: 'text-bad' },
  warning: { Icon: TriangleAlert, colour: 'text-warn' },
  info: { Icon: Info, colour: 'text-accent' },
};

interface Props {
  findings: Finding[];
  /** Shows a place in the JSON beside the list. */
  onLocate?(pointer: string): void;
  /** What can be done about a finding, as a button. */
  action?(finding: Finding): ReactNode;
}

function FindingRow({ finding, onLocate, action }: { finding: Finding } & Omit<Props, 'findings'>) {
  const inspect = use(InspectContext);
  const { level, pointer, exchangeId, frame, count = 1, waived } = finding;
  const { Icon, colour } = levels[level];

  return (
    <div className="flex gap-2.5 px-3 py-2">
      <Icon role="img" aria-label={level} className={clsx('mt-0.75', waived ? 'text-muted' : colour)} />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p>{finding.message}</p>
        {waived ? (
          <p className="text-muted">
            <Badge>Waived</Badge> {waived}
          </p>
        ) : (
          finding.fix && <p className="text-muted">{finding.fix}</p>
        )}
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
      {action?.(finding)}
    </div>
  );
}

export function Findings({ findings, ...rest }: Props) {
  if (findings.length === 0) return null;
  return (
    <div className="divide-y rounded-lg border">
      <Capped items={findings}>{(finding) => <FindingRow finding={finding} {...rest} />}</Capped>
    </div>
  );
}
