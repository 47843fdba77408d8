import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { useState } from 'react';
import { AgentName } from '../agents/agent-name';
import { Spinner } from '../ui/button';
import { closeDialog, Dialog } from '../ui/dialog';
import { ProblemView } from '../ui/problem';
import { Shortcut } from '../ui/shortcut';
import { useSearch } from '../workspace/search';
import { useGroups } from './palette-groups';

export function Palette() {
  const [text, setText] = useState('');
  const [chosen, setChosen] = useState('');
  const query = text.trim();
  const { hits, searching, problem } = useSearch(query);
  const groups = useGroups(query, hits);
  // Results arrive late, and Enter should take the first of them.
  const values = groups.flatMap(({ entries }) => entries.map(({ value }) => value));
  const selected = values.includes(chosen) ? chosen : (values[0] ?? '');

  return (
    <Dialog bare title="Commands and search" className="w-160">
      <Command
        label="Commands and search"
        shouldFilter={false}
        loop
        vimBindings={false}
        value={selected}
        onValueChange={setChosen}
        className="flex min-h-0 flex-col"
      >
        <div className="flex shrink-0 items-center gap-2.5 border-b px-4 text-muted">
          {searching ? <Spinner /> : <Search />}
          <Command.Input
            value={text}
            onValueChange={setText}
            placeholder="Run a command, or search cards, chats and traffic"
            className="h-11 flex-1 text-lg text-fg outline-none"
          />
        </div>
        {problem && <ProblemView problem={problem} />}
        {groups.length === 0 && (
          <p className="p-8 text-center wrap-anywhere text-muted">
            {searching ? 'Searching…' : `Nothing in this workspace matches “${query}”.`}
          </p>
        )}
        <Command.List className="max-h-104 scroll-py-2 overflow-y-auto">
          {groups.map(({ heading, entries }) => (
            <Command.Group
              key={heading}
              className="p-1.5"
              heading={<div className="px-2.5 py-1 text-xs font-medium text-muted">{heading}</div>}
            >
              {entries.map(({ value, icon: Icon, title, detail, shortcut, agentId, run }) => (
                <Command.Item
                  key={value}
                  value={value}
                  className="flex items-center gap-2.5 rounded-md px-2.5 py-1.5 select-none aria-selected:bg-active"
                  onSelect={() => {
                    closeDialog();
                    run();
                  }}
                >
                  <Icon className="text-muted" />
                  <div className="min-w-0 flex-1">
                    <div className="truncate">{title}</div>
                    {detail && <div className="line-clamp-2 text-sm wrap-anywhere text-muted">{detail}</div>}
                  </div>
                  {agentId && (
                    <span className="max-w-40 truncate text-sm text-muted">
                      <AgentName agentId={agentId} />
                    </span>
                  )}
                  {shortcut && <Shortcut keys={shortcut} />}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}
