import { openDialog } from '../ui/dialog';
import { always, type Handlers, withAgent } from './commands';
import type { Feature } from './feature';
import { goToAgent, goToPage, useShownTabs } from './navigation';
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

function tabHandler(id: string) {
  const go = withAgent((agentId) => goToAgent(agentId, id));
  return () => (useShownTabs.getState().ids.includes(id) ? go() : undefined);
}

export const commandHandlers: Partial<Handlers> = Object.assign(
  { 'view.palette': always(() => openDialog(<Palette />)) },
  ...agentTabs.map(({ id }) => ({ [`tab.${id}`]: tabHandler(id) })),
  ...pages.map(({ id }) => ({ [`page.${id}`]: always(() => goToPage(id)) })),
  ...features.map((feature) => feature.commands),
);
