import { openDialog } from '../ui/dialog';
import { always, type Handlers } from './commands';
import type { Feature } from './feature';
import { Palette } from './palette';

const features = Object.values(
  import.meta.glob<Feature>('../*/feature.tsx', { eager: true, import: 'feature' }),
);

export const agentTabs = features
  .flatMap((feature) => feature.agentTabs ?? [])
  .sort((a, b) => a.order - b.order);

export const pages = features
  .flatMap((feature) => feature.pages ?? [])
  .sort((a, b) => (a.section?.order ?? 0) - (b.section?.order ?? 0));

export const banners = features.flatMap((feature) => feature.Banner ?? []);

export const commandHandlers: Partial<Handlers> = Object.assign(
  { 'view.palette': always(() => openDialog(<Palette />)) },
  ...features.map((feature) => feature.commands),
);
