import type { Finding } from '#shared/finding';
import { plural } from '#shared/format';
import { Badge, type Tone } from '../ui/badge';

function toneOf(findings: Finding[]): Tone {
  if (findings.some(({ level }) => level === 'error')) return 'bad';
  return findings.some(({ level }) => level === 'warning') ? 'warn' : 'accent';
}

/** How many findings a row has, in the colour of the worst. */
export function FindingMark({ findings }: { findings: Finding[] }) {
  if (findings.length === 0) return null;
  return (
    <span className="flex shrink-0" title={findings.map(({ message }) => message).join('\n')}>
      <Badge tone={toneOf(findings)}>{plural(findings.length, 'finding')}</Badge>
    </span>
  );
}
