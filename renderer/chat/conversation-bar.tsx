import { ChevronDown, Ellipsis, FlaskConical, PanelRight, SquarePen } from 'lucide-react';
import { useState } from 'react';
import type { Conversation } from '#shared/api/chat';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { createAndStart } from '../mocks/actions';
import { askToSaveAsScenario } from '../scenarios/save-conversation';
import { runCommand } from '../shell/commands';
import { showConversation, useNavigation } from '../shell/navigation';
import { IconButton, Spinner } from '../ui/button';
import { confirm, prompt } from '../ui/dialog';
import { Toolbar } from '../ui/layout';
import { Menu, MenuItem, Popover } from '../ui/menu';
import { PagedList, usePaging } from '../ui/paged-list';
import { formatTime } from '../ui/time';
import { forgetConversation } from './store';

function askToRename({ id, title }: Conversation) {
  prompt({
    title: 'Rename conversation',
    label: 'Title',
    initial: title,
    action: 'Rename',
    onSubmit: (text) => call('chat.rename', { conversationId: id, title: text.trim() || title }),
  });
}

function askToDelete({ id, agentId, title }: Conversation) {
  confirm({
    title: 'Delete this conversation?',
    description: `“${title}” is deleted from the workspace. This cannot be undone.`,
    action: 'Delete',
    danger: true,
    async onSubmit() {
      await call('chat.remove', { conversationId: id });
      showConversation(agentId, 'new');
      forgetConversation(id);
    },
  });
}

export function ConversationBar({ agentId, conversationId }: { agentId: string; conversationId?: number }) {
  const [open, setOpen] = useState(false);
  const paging = usePaging();
  const conversations = useQuery('chat.conversations', { agentId, ...paging.range }, [
    'conversations',
    'turns',
  ]);
  const current = conversations.data?.items.find(({ id }) => id === conversationId);
  const chatTraffic = useNavigation((state) => state.chatTraffic);
  const total = conversations.data?.total ?? 0;

  return (
    <Toolbar>
      <Popover
        label="History"
        open={open}
        onOpenChange={setOpen}
        className="w-96 p-1!"
        trigger={
          <button
            type="button"
            role="combobox"
            aria-expanded={open}
            aria-label="History"
            className="-ml-1 flex h-6 min-w-0 items-center gap-1.5 rounded-md px-2 font-medium hover:bg-hover"
          >
            <span className="truncate">
              {current?.title ?? (conversationId ? 'Conversation' : 'New conversation')}
            </span>
            {total > 1 && <span className="font-normal text-muted">{total}</span>}
            <ChevronDown className="text-muted" />
          </button>
        }
      >
        {/* biome-ignore lint/a11y/noStaticElementInteractions: these come up from the list, whose arrows only browse. */}
        <div
          className="flex flex-col"
          style={{ height: Math.min(Math.max(total, 1), 10) * 32 }}
          onClick={() => setOpen(false)}
          onKeyDown={(event) => event.key === 'Enter' && setOpen(false)}
        >
          <PagedList
            label="History"
            paging={paging}
            query={conversations}
            rowHeight={32}
            rowClassName="rounded-md aria-selected:bg-active"
            isSelected={({ id }) => id === conversationId}
            onSelect={({ id }) => showConversation(agentId, id)}
            empty={<p className="m-auto text-muted">No conversations yet.</p>}
          >
            {({ title, updatedAt, running }) => (
              <>
                <span className="flex-1 truncate">{title}</span>
                {running && <Spinner />}
                <span className="text-sm text-muted tabular-nums">{formatTime(updatedAt)}</span>
              </>
            )}
          </PagedList>
        </div>
      </Popover>
      <span className="ml-auto flex gap-0.5">
        <IconButton small label="New conversation" icon={SquarePen} onClick={() => runCommand('chat.new')} />
        {current && (
          <IconButton
            small
            label="Save as a scenario"
            icon={FlaskConical}
            onClick={() => askToSaveAsScenario(current)}
          />
        )}
        {current && (
          <Menu align="end" trigger={<IconButton small label="More actions" icon={Ellipsis} />}>
            <MenuItem onSelect={() => createAndStart({ agentId, conversationId })}>
              Replay this conversation as a mock
            </MenuItem>
            <MenuItem onSelect={() => askToRename(current)}>Rename conversation…</MenuItem>
            <MenuItem onSelect={() => askToDelete(current)}>Delete conversation…</MenuItem>
          </Menu>
        )}
        <IconButton
          small
          label="Side panel"
          icon={PanelRight}
          aria-pressed={chatTraffic}
          onClick={() => useNavigation.setState({ chatTraffic: !chatTraffic })}
        />
      </span>
    </Toolbar>
  );
}
