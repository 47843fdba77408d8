import { create } from 'zustand';
import { textOf } from '#shared/a2a/model';
import type { Turn } from '#shared/api/chat';
import { limits } from '#shared/limits';
import { type Problem, toProblem } from '#shared/problem';
import { goToAgent, showConversation, useNavigation } from '../shell/navigation';
import { readAttachment } from '../ui/files';
import { requestFocus } from '../ui/focus';
import { type Content, compose, defaultOptions, hasContent, noContent, type OptionsForm } from './compose';
import { startTurn } from './store';

interface Composing extends Content {
  options: OptionsForm;
  /** Absent follows the card. */
  stream?: boolean;
  sending?: boolean;
  problem?: Problem;
}

const blank: Composing = { ...noContent, options: defaultOptions };

const storageKey = 'drafts';

function restoreDrafts(): Record<string, Composing> {
  const kept: [agentId: string, typed: Partial<Content>][] = JSON.parse(
    sessionStorage.getItem(storageKey) ?? '[]',
  );
  sessionStorage.removeItem(storageKey);
  return Object.fromEntries(kept.map(([agentId, typed]) => [agentId, { ...blank, ...typed }]));
}

/** By agent. */
const useDrafts = create(restoreDrafts);

// What was typed outlasts a reload. Options can hold a token, and files are too large, so neither is kept.
addEventListener('pagehide', () => {
  const typed = Object.entries(useDrafts.getState()).map(([agentId, { text, data }]) => [
    agentId,
    { text, data },
  ]);
  sessionStorage.setItem(storageKey, JSON.stringify(typed));
});

const draftOf = (agentId: string) => useDrafts.getState()[agentId] ?? blank;

export function useDraft(agentId: string): Composing {
  return useDrafts((drafts) => drafts[agentId] ?? blank);
}

export function editDraft(agentId: string, change: Partial<Composing>) {
  useDrafts.setState({ [agentId]: { ...draftOf(agentId), problem: undefined, ...change } });
}

/** Adds to the draft, and keeps whatever is in it. */
function addContent(agentId: string, added: Content) {
  const { text, files, data } = draftOf(agentId);
  editDraft(agentId, {
    text: [...new Set([text, added.text])].filter(Boolean).join('\n'),
    files: [...new Set([...files, ...added.files])],
    data: data || added.data,
  });
}

export function draftMessage(agentId: string, text: string) {
  addContent(agentId, { ...noContent, text });
  goToAgent(agentId, 'chat');
}

export function contentOf({ message: { parts } }: Turn): Content {
  const data = parts.find((part) => part.kind === 'data');
  const files = parts.filter((part) => part.kind === 'file');
  return { text: textOf(parts), files, data: data && JSON.stringify(data.data, null, 2) };
}

export function draftAgain(turn: Turn) {
  addContent(turn.agentId, contentOf(turn));
  requestFocus('message');
}

export async function attach(agentId: string, files: File[]) {
  let problem: Problem | undefined;
  for (const file of files) {
    try {
      const read = await readAttachment(file, limits.attachmentBytes);
      addContent(agentId, { ...noContent, files: [{ kind: 'file', ...read }] });
    } catch (error) {
      problem = toProblem(error);
    }
  }
  editDraft(agentId, { problem });
}

export function conversationOf(agentId: string): number | undefined {
  const shown = useNavigation.getState().conversations[agentId];
  return shown === 'new' ? undefined : shown;
}

/** Sends the draft, or else `instead`. A draft that could not be sent comes back. */
export async function send(agentId: string, instead?: Content) {
  const composing = draftOf(agentId);
  if (composing.sending || !hasContent(instead ?? composing)) return;
  editDraft(agentId, instead ? { sending: true } : { ...noContent, data: undefined, sending: true });
  try {
    const { draft, options, follow } = compose(instead ?? composing, composing.options);
    const turn = await startTurn({
      agentId,
      conversationId: conversationOf(agentId),
      draft,
      follow,
      options: { ...options, stream: composing.stream },
    });
    showConversation(agentId, turn.conversationId);
    editDraft(agentId, { sending: false });
  } catch (error) {
    if (!instead) addContent(agentId, composing);
    editDraft(agentId, { sending: false, problem: toProblem(error) });
  }
}
