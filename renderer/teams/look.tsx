import clsx from 'clsx';
import {
  Ban,
  Circle,
  CircleCheck,
  CircleHelp,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  MessageCircleQuestion,
  Unplug,
} from 'lucide-react';
import type { TeamDefinition } from '#shared/api/teams';
import { type HopState, hopLabels, type RunState, type Step } from '#shared/team';
import { Badge, type Tone } from '../ui/badge';

export type Light = HopState | 'idle';

export const lights: Record<Light, { tone: Tone; Icon: LucideIcon }> = {
  idle: { tone: 'neutral', Icon: Circle },
  running: { tone: 'accent', Icon: LoaderCircle },
  waiting: { tone: 'warn', Icon: MessageCircleQuestion },
  completed: { tone: 'ok', Icon: CircleCheck },
  failed: { tone: 'bad', Icon: CircleX },
  'call-failed': { tone: 'bad', Icon: Unplug },
  canceled: { tone: 'neutral', Icon: Ban },
  unknown: { tone: 'warn', Icon: CircleHelp },
};

const inks: Record<Tone, string> = {
  neutral: 'text-muted',
  accent: 'text-accent',
  ok: 'text-ok',
  warn: 'text-warn',
  bad: 'text-bad',
};

export const inkOf = (light: Light) => inks[lights[light].tone];

export const modes = [
  {
    id: 'chain',
    title: 'Chain',
    text: "Each member's output, files and data included, is the next one's input.",
  },
  { id: 'star', title: 'Star', text: 'All members get the request at once, each with its own instruction.' },
  { id: 'lead', title: 'Lead', text: "A model reads the members' cards, decides whom to call, and answers." },
] as const satisfies { id: TeamDefinition['mode']; title: string; text: string }[];

export const modeOf = ({ mode }: Pick<TeamDefinition, 'mode'>) =>
  modes.find(({ id }) => id === mode) ?? modes[0];

export function lightOfStep({ endedAt, problem }: Step): HopState {
  if (problem?.code === 'cancelled') return 'canceled';
  if (problem) return problem.code === 'interrupted' ? 'unknown' : 'call-failed';
  return endedAt ? 'completed' : 'running';
}

export function lightOfRun(state: RunState): HopState {
  return state === 'interrupted' ? 'unknown' : state;
}

export function LightIcon({ light }: { light: Light }) {
  const { Icon } = lights[light];
  return <Icon className={clsx(inkOf(light), light === 'running' && 'motion-safe:animate-spin')} />;
}

export function RunBadge({ state }: { state: RunState }) {
  return (
    <Badge tone={lights[lightOfRun(state)].tone}>{state === 'waiting' ? hopLabels.waiting : state}</Badge>
  );
}
