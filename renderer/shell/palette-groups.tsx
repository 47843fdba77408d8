import {
  Activity,
  ArrowRight,
  Bot,
  ChevronRight,
  FileJson,
  type LucideIcon,
  MessageSquare,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { SearchHit } from '#shared/api/app';
import { commands } from '#shared/commands';
import { useQuery } from '../api/query';
import { useToastActions } from '../ui/toast';
import { showHit } from '../workspace/search';
import { canRun, runCommand } from './commands';
import { goToAgent } from './navigation';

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

export function useGroups(query: string, hits: SearchHit[]): { heading: string; entries: Entry[] }[] {
  const agents = useQuery('agents.list', { query, offset: 0, limit: 6 });
  const words = query.toLowerCase().split(/\s+/);
  const isMatch = (title: string) => words.every((word) => title.toLowerCase().includes(word));
  const matching = byUse.filter(({ id, title }) => id !== 'view.palette' && canRun(id) && isMatch(title));
  const listed = agents.stale ? [] : (agents.data?.items ?? []);
  const offers = useToastActions().filter(({ label }) => isMatch(label));
  const groups = [
    {
      heading: 'Next',
      entries: offers.map(({ label, run }) => ({ value: label, icon: ArrowRight, title: label, run })),
    },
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
        run: () => goToAgent(id),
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
