import { ArrowRightToLine, type LucideIcon, Merge } from 'lucide-react';
import type { Example } from '#shared/api/teams';
import { call } from '../api/client';
import { showPage } from '../shell/navigation';
import { Tile } from '../ui/tile';
import { report } from '../ui/toast';
import { showTeam, startRun } from './store';

export const examples: { id: Example; Icon: LucideIcon; title: string; text: string }[] = [
  { id: 'order', Icon: ArrowRightToLine, title: 'Order and stock', text: 'A chain: one feeds the next' },
  { id: 'report', Icon: Merge, title: 'Weekly report', text: 'A star: two work, one merges' },
];

export async function runExample(example: Example) {
  // First, or the first screen would give way to the first agent that the example adds.
  showPage('teams');
  const { id } = await call('teams.addExample', { example });
  showTeam(id);
  await startRun(id);
}

export function ExampleButtons() {
  return (
    <div className="grid w-full grid-cols-2 gap-2">
      {examples.map(({ id, ...way }) => (
        <Tile key={id} {...way} onClick={() => report(runExample(id))} />
      ))}
    </div>
  );
}
