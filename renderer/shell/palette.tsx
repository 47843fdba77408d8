import { Command } from 'cmdk';
import { Activity, Bot, ChevronRight, FileJson, type LucideIcon, MessageSquare, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SearchHit } from '#shared/api/app';
import { commands } from '#shared/commands';
import { useQuery } from '../api/query';
import { Shortcut } from '../ui/badge';
import { Spinner } from '../ui/button';
import { closeDialog, Dialog } from '../ui/dialog';
import { ProblemView } from '../ui/problem';
import { showHit, useSearch } from '../workspace/search';
import { canRun, runCommand } from './commands';
import { showAgent } from './navigation';

const hitKinds: { kind: SearchHit['kind']; heading: string; icon: LucideIcon }[] = [
  { kind: 'card', heading: 'Cards', icon: FileJson },
  { kind: 'chat', heading: 'Chats', icon: MessageSquare },
  { kind: 'traffic', heading: 'Traffic', icon: Activity },
];

/** What is done many times a day comes before what is set once. */
const menuOrder = ['Chat', 'Agent', 'Go', 'Fleet', 'File', 'View'];
const byUse = [...commands].sort((a, b) => menuOrder.indexOf(a.menu) - menuOrder.indexOf(b.menu));

interface Entry {
  value: string;
  icon: LucideIcon;
  title: string;
  detail?: ReactNode;
  shortcut?: string;
  /** Whose chat or traffic it is. */
  agentId?: string;
  run(): void;
}

function Snippet({ text, query }: { text: string; query: string }) {
  const at = text.toLowerCase().indexOf(query.toLowerCase());
  if (at < 0) return text;
  return (
    <>
      {text.slice(0, at)}
      <mark className="rounded-xs bg-warn-soft font-medium text-fg">{text.slice(at, at + query.length)}</mark>
      {text.slice(at + query.length)}
    </>
  );
}

function AgentName({ agentId }: { agentId: string }) {
  const name = useQuery('agents.get', { agentId }).data?.name;
  return <span className="max-w-40 truncate text-sm text-muted">{name}</span>;
}

function useGroups(query: string, hits: SearchHit[]): { heading: string; entries: Entry[] }[] {
  const agents = useQuery('agents.list', { query, offset: 0, limit: 6 });
  const words = query.toLowerCase().split(/\s+/);
  const matching = byUse.filter(
    ({ id, title }) =>
      id !== 'view.palette' && canRun(id) && words.every((word) => title.toLowerCase().includes(word)),
  );
  const listed = agents.stale ? [] : (agents.data?.items ?? []);
  const groups = [
    {
      heading: 'Commands',
      entries: matching.map(({ id, title, shortcut }) => ({
        value: id,
        icon: ChevronRight,
        title,
        shortcut,
        run: () => runCommand(id),
      })),
    },
    {
      heading: 'Agents',
      entries: listed.map(({ id, name }) => ({
        value: id,
        icon: Bot,
        title: name,
        run: () => showAgent(id),
      })),
    },
    ...hitKinds.map(({ kind, heading, icon }) => ({
      heading,
      entries: hits
        .filter((hit) => hit.kind === kind)
        .map((hit, index) => ({
          value: `${kind} ${index}`,
          icon,
          title: hit.title,
          agentId: kind === 'card' ? undefined : hit.agentId,
          detail: <Snippet text={hit.snippet} query={query} />,
          run: () => showHit(hit),
        })),
    })),
  ];
  return groups.filter(({ entries }) => entries.length > 0);
}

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
                  {agentId && <AgentName agentId={agentId} />}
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
