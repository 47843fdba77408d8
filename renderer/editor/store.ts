import { create } from 'zustand';
import { fail } from '#shared/problem';
import { call } from '../api/client';
import { readTextFile } from '../card/card-file';
import { showPage } from '../shell/navigation';
import { confirm } from '../ui/dialog';
import { saveFile } from '../ui/files';
import { prettyJson } from '../ui/json-text';

interface Draft {
  name: string;
  text: string;
  /** The text as it was last opened or saved. */
  saved: string;
}

export const useDraft = create<Draft>(() => ({ name: 'agent-card.json', text: '', saved: '' }));

export function setText(text: string) {
  useDraft.setState({ text });
}

export function isEdited({ text, saved }: Draft): boolean {
  return text !== saved && text.trim() !== '';
}

export function save() {
  const { name, text } = useDraft.getState();
  void saveFile(name, text);
  useDraft.setState({ saved: text });
}

function open(name: string, content: string) {
  // The editor has one kind of line ending, and changing them is no edit.
  const text = content.replace(/\r\n?/g, '\n');
  const replace = () => {
    useDraft.setState({ name, text, saved: text });
    showPage('editor');
  };
  if (!isEdited(useDraft.getState())) return replace();
  confirm({
    title: 'Discard your edits?',
    description: 'The card in the editor has changes that are not saved.',
    action: 'Discard',
    danger: true,
    onSubmit: replace,
  });
}

export async function openFile(file: File | undefined) {
  if (file) open(file.name, await readTextFile(file));
}

export async function openAgentCard(agentId: string) {
  const { cardText } = await call('agents.get', { agentId });
  if (cardText === undefined) fail('no-card', 'This agent has no card to edit.');
  open('agent-card.json', prettyJson(cardText) ?? cardText);
}
