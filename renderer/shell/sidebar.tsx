import clsx from 'clsx';
import { AgentList } from '../agents/agent-list';
import { Button } from '../ui/button';
import type { Page } from './feature';
import { pages } from './features';
import { goToPage, useNavigation } from './navigation';

function PageButton({ page: { id, section } }: { page: Page }) {
  const shown = useNavigation((state) => state.page === id);
  if (!section) return null;
  const { title, icon, tool } = section;
  return (
    <Button
      variant="ghost"
      icon={icon}
      title={tool ? title : undefined}
      aria-pressed={shown}
      onClick={() => goToPage(id)}
    >
      <span className={clsx('flex-1 pl-0.5 text-left', tool && 'low:sr-only')}>{title}</span>
    </Button>
  );
}

const buttonsOf = (listed: Page[]) => listed.map((page) => <PageButton key={page.id} page={page} />);

export function Sidebar() {
  return (
    <nav aria-label="Workspace" className="flex min-h-0 flex-1 flex-col gap-1 px-2">
      <AgentList />
      <div className="flex flex-col border-t pt-1">
        {buttonsOf(pages.filter(({ section }) => !section?.tool))}
      </div>
      <div className="flex flex-col border-t pt-1 low:flex-row">
        {buttonsOf(pages.filter(({ section }) => section?.tool))}
      </div>
    </nav>
  );
}
