import { Activity } from 'lucide-react';
import { useEffect, useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { Agent } from '#shared/api/agents';
import { useQuery } from '../api/query';
import { showConversation, useNavigation } from '../shell/navigation';
import { ExchangeList, exchangeRowHeight } from '../traffic/exchange-list';
import { ExchangeView } from '../traffic/exchange-view';
import { useFileDrop } from '../ui/file-drop';
import { Split } from '../ui/split';
import { Empty, Pending } from '../ui/states';
import { Composer } from './composer';
import { ConversationBar } from './conversation-bar';
import { ConversationLog } from './conversation-log';
import { attach } from './drafts';
import { useChat } from './store';

function TurnTraffic({ turnId = 0 }: { turnId?: number }) {
  const exchangeIds = useChat(useShallow(({ turns }) => turns[turnId]?.exchangeIds ?? []));
  const pointed = useChat(({ selection }) => (selection?.turnId === turnId ? selection.at : undefined));
  // After a redirect, the exchange with the answer is not the first.
  const exchangeId =
    useChat(({ turns }) => turns[turnId]?.reply.outputs[0]?.from.exchangeId) ?? exchangeIds.at(-1);
  const at = useMemo(() => pointed ?? (exchangeId ? { exchangeId } : undefined), [pointed, exchangeId]);

  if (!at)
    return (
      <Empty
        icon={Activity}
        title="Nothing on the wire yet"
        text="The request, each frame of the answer and their timing show here."
      />
    );
  return (
    <>
      {exchangeIds.length > 1 && (
        <div
          className="flex shrink-0 flex-col border-b"
          style={{ height: Math.min(exchangeIds.length, 4) * exchangeRowHeight + 1 }}
        >
          <ExchangeList
            filter={{ turnId }}
            selectedId={at.exchangeId}
            onSelect={(id) => useChat.setState({ selection: { turnId, at: { exchangeId: id } } })}
          />
        </div>
      )}
      <ExchangeView at={at} />
    </>
  );
}

export function ChatTab({ agent }: { agent: Agent }) {
  const agentId = agent.id;
  const shown = useNavigation(({ conversations }) => conversations[agentId]);
  const chatTraffic = useNavigation((state) => state.chatTraffic);
  const conversationId = shown === 'new' ? undefined : shown;
  const selectedId = useChat(({ threads, selection }) => {
    const turnIds = threads[conversationId ?? 0]?.turnIds;
    return selection && turnIds?.includes(selection.turnId) ? selection.turnId : turnIds?.at(-1);
  });
  const drop = useFileDrop((files) => attach(agentId, files));

  const latest = useQuery('chat.conversations', shown ? undefined : { agentId, offset: 0, limit: 1 });
  useEffect(() => {
    if (latest.data) showConversation(agentId, latest.data.items[0]?.id ?? 'new');
  }, [agentId, latest.data]);

  if (!shown) return <Pending problem={latest.problem} />;
  const chat = (
    <div className="relative flex min-h-0 flex-1 flex-col" {...drop.handlers}>
      <ConversationBar agentId={agentId} conversationId={conversationId} />
      <ConversationLog
        key={shown}
        agent={agent}
        conversationId={conversationId}
        selectedId={chatTraffic ? selectedId : undefined}
      />
      <Composer agent={agent} conversationId={conversationId} />
      {drop.over && (
        <div className="pointer-events-none absolute inset-2 grid place-items-center rounded-xl border-2 border-dashed border-accent bg-accent-soft/90 font-medium text-accent">
          Drop files to attach them
        </div>
      )}
    </div>
  );
  const traffic = (
    <aside aria-label="Traffic of the selected turn" className="flex min-h-0 flex-1 flex-col">
      <TurnTraffic turnId={selectedId} />
    </aside>
  );
  return <Split id="chat" size="53%" first={chat} second={chatTraffic && traffic} />;
}
