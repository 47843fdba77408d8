import { openDialog } from '../ui/dialog';
import { requestFocus } from '../ui/focus';
import { always, type Handlers, withAgent } from './commands';
import type { Feature } from './feature';
import { showAgent, showPage, useShownTabs } from './navigation';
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

/** The focus goes along, so that the keyboard need not cross the sidebar. */
function goToTab(id: string) {
  const go = withAgent((agentId) => {
    showAgent(agentId, id);
    requestFocus(id === 'chat' ? 'message' : 'content');
  });
  return () => (useShownTabs.getState().ids.includes(id) ? go() : undefined);
}

function goToPage(id: string) {
  return always(() => {
    showPage(id);
    requestFocus('content');
  });
}

export const commandHandlers: Partial<Handlers> = Object.assign(
  { 'view.palette': always(() => openDialog(<Palette />)) },
  ...agentTabs.map(({ id }) => ({ [`tab.${id}`]: goToTab(id) })),
  ...pages.map(({ id }) => ({ [`page.${id}`]: goToPage(id) })),
  ...features.map((feature) => feature.commands),
);
