import { create } from 'zustand';
import { requestFocus } from '../ui/focus';

interface Place {
  /** A page from `pages`. With none, the selected agent shows. */
  page?: string;
  agentId?: string;
  /** A tab from `agentTabs`. */
  tab: string;
  /** By agent. With none the latest conversation shows, and `new` is one that has not begun. */
  conversations: Record<string, number | 'new' | undefined>;
  chatTraffic: boolean;
}

const start: Place = { tab: 'card', conversations: {}, chatTraffic: true };

/** What the window shows, and the workspace that it belongs to. */
export const useNavigation = create<Place & { workspace?: string }>(() => start);

useNavigation.subscribe(({ workspace, page: _, ...place }) => {
  if (workspace) localStorage.setItem(`place:${workspace}`, JSON.stringify(place));
});

/** The tabs that the agent in view has. */
export const useShownTabs = create<{ ids: string[] }>(() => ({ ids: [] }));

/** Goes back to where the user last was in this workspace. */
export function enterWorkspace(workspace: string) {
  const saved: Partial<Place> = JSON.parse(localStorage.getItem(`place:${workspace}`) ?? '{}');
  useNavigation.setState({ ...start, ...saved, workspace }, true);
}

/** For stores, whose ids mean nothing in another workspace. */
export function onWorkspaceChange(reset: () => void) {
  useNavigation.subscribe((next, last) => {
    if (next.workspace !== last.workspace) reset();
  });
}

export function showAgent(agentId: string | undefined, tab = useNavigation.getState().tab) {
  useNavigation.setState({ page: undefined, agentId, tab });
}

export function showPage(page: string | undefined) {
  useNavigation.setState({ page });
}

/** Takes the focus along, so that the keyboard need not cross the sidebar. */
export function goToAgent(agentId: string | undefined, tab = useNavigation.getState().tab) {
  showAgent(agentId, tab);
  requestFocus(tab === 'chat' ? 'message' : 'content');
}

export function goToPage(page: string) {
  showPage(page);
  requestFocus('content');
}

export function showConversation(agentId: string, conversation: Place['conversations'][string]) {
  useNavigation.setState(({ conversations }) => ({
    conversations: { ...conversations, [agentId]: conversation },
  }));
}

export function agentInView({ page, agentId } = useNavigation.getState()): string | undefined {
  return page ? undefined : agentId;
}
