import clsx from 'clsx';
import { ArrowDown, MessagesSquare } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef } from 'react';
import type { Agent } from '#shared/api/agents';
import { plural } from '#shared/format';
import { onChange } from '../api/client';
import { showConversation } from '../shell/navigation';
import { Button } from '../ui/button';
import { Empty, Pending } from '../ui/states';
import { noContent } from './compose';
import { send } from './drafts';
import { useFollowEnd } from './follow-end';
import { readTurns, useChat } from './store';
import { TurnView } from './turn-view';

const testMessage = { ...noContent, text: 'Hello! What can you do?' };

interface Props {
  agent: Agent;
  conversationId?: number;
  /** The turn whose traffic shows beside the log. */
  selectedId?: number;
}

export function ConversationLog({ agent, conversationId, selectedId }: Props) {
  const thread = useChat(({ threads }) => threads[conversationId ?? 0]);
  const revealed = useChat(({ selection }) =>
    selection?.reveal && thread?.turnIds.includes(selection.turnId) ? selection : undefined,
  );
  const { scroller, content, away, setFollowing } = useFollowEnd();
  const lastId = thread?.turnIds.at(-1);

  useEffect(() => {
    if (!conversationId) return;
    void readTurns(conversationId);
    return onChange(['elsewhere'], () => readTurns(conversationId));
  }, [conversationId]);
  // The conversation that was remembered may have been deleted since.
  const gone = thread?.turnIds.length === 0 && (thread.problem?.code ?? 'not-found') === 'not-found';
  useEffect(() => {
    if (gone) showConversation(agent.id, 'new');
  }, [gone, agent.id]);
  useEffect(() => {
    if (lastId) setFollowing(true);
  }, [lastId, setFollowing]);
  useEffect(() => {
    if (revealed) setFollowing(false);
  }, [revealed, setFollowing]);

  // A browser anchors nothing at the very top, which is where earlier turns come in.
  const fromEnd = useRef<number>(undefined);
  const firstId = thread?.turnIds[0];
  useLayoutEffect(() => {
    const log = scroller.current;
    if (log && firstId && fromEnd.current !== undefined) log.scrollTop = log.scrollHeight - fromEnd.current;
    fromEnd.current = undefined;
  }, [firstId, scroller]);

  function showEarlier(id: number) {
    const log = scroller.current;
    fromEnd.current = log ? log.scrollHeight - log.scrollTop : undefined;
    void readTurns(id, firstId);
  }

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <div
        ref={scroller}
        role="log"
        aria-label="Conversation"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
        tabIndex={0}
        className={clsx('flex-1 overflow-y-auto contain-strict', !away && '[overflow-anchor:none]')}
      >
        <div ref={content} className="mx-auto flex max-w-3xl flex-col gap-6 p-4">
          {conversationId && thread && thread.earlier > 0 && (
            <Button className="self-center" onClick={() => showEarlier(conversationId)}>
              Show {plural(thread.earlier, 'earlier turn')}
            </Button>
          )}
          {thread?.turnIds.map((turnId) => (
            <TurnView key={turnId} turnId={turnId} selected={turnId === selectedId} />
          ))}
          {conversationId && !lastId && <Pending problem={thread?.problem} />}
        </div>
      </div>
      {!conversationId && (
        <div className="absolute inset-0 flex overflow-hidden">
          <Empty
            icon={MessagesSquare}
            title="Start a conversation"
            text="Write below, drop in a file, or check that the agent answers at all."
          >
            <Button onClick={() => send(agent.id, testMessage)}>Try a test message</Button>
          </Empty>
        </div>
      )}
      {away && !revealed && (
        <Button
          small
          icon={ArrowDown}
          className="absolute bottom-2 self-center shadow-float"
          onClick={() => setFollowing(true)}
        >
          Latest
        </Button>
      )}
    </div>
  );
}
