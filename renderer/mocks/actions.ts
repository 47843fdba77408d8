import { create } from 'zustand';
import type { CallInput } from '#shared/api/index';
import type { Mock, MockSettings } from '#shared/api/mocks';
import { call } from '../api/client';
import { goToAgent, onWorkspaceChange, showPage } from '../shell/navigation';
import { confirm, prompt } from '../ui/dialog';

export type MockTab = 'requests' | 'replies' | 'faults' | 'card' | 'settings';

interface Place {
  /** With none, the first mock shows. */
  mockId?: string;
  tab: MockTab;
  /** A new mock that is not yet listening. */
  startingId?: string;
}

const start: Place = { tab: 'requests' };
export const useMockPlace = create<Place>(() => start);
onWorkspaceChange(() => useMockPlace.setState(start, true));

/** Null clears a setting. */
export function configure(
  mockId: string,
  changes: { [Key in keyof MockSettings]?: MockSettings[Key] | null },
) {
  return call('mocks.configure', { mockId, changes });
}

export async function createAndStart(source: CallInput<'mocks.create'>) {
  const { id: mockId } = await call('mocks.create', source);
  useMockPlace.setState({ mockId, tab: 'requests', startingId: mockId });
  showPage('mocks');
  await call('mocks.start', { mockId }).finally(() => useMockPlace.setState({ startingId: undefined }));
}

export async function chatWith(mockId: string) {
  const { agentId } = await call('mocks.addAgent', { mockId });
  goToAgent(agentId, 'chat');
}

export function askToRename({ id, settings }: Mock) {
  prompt({
    title: 'Rename mock',
    label: 'Name',
    initial: settings.name,
    action: 'Rename',
    onSubmit: (name) => configure(id, { name: name.trim() || settings.name }),
  });
}

export function askToRemove({ id, settings }: Mock) {
  confirm({
    title: 'Remove this mock?',
    description: `“${settings.name}” is stopped, and deleted with its card and its replies. This cannot be undone.`,
    action: 'Remove',
    danger: true,
    onSubmit: () => call('mocks.remove', { mockId: id }),
  });
}
