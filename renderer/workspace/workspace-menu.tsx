import { ChevronDown } from 'lucide-react';
import type { Theme } from '#shared/api/app';
import { formatBytes } from '#shared/format';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import icon from '../icon.svg?inline';
import { CommandItem, runCommand } from '../shell/commands';
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '../ui/menu';

const themes: [Theme, string][] = [
  ['system', 'System'],
  ['light', 'Light'],
  ['dark', 'Dark'],
];

/** Read each time the menu opens, so that the size is current. */
function Details() {
  const info = useQuery('app.info', {}).data;
  if (!info) return null;
  return (
    <>
      {info.recent.length > 0 && (
        <>
          <MenuSeparator />
          <MenuLabel>Recent</MenuLabel>
        </>
      )}
      {info.recent.map((path) => (
        <MenuItem key={path} detail={path} onSelect={() => call('workspace.open', { path })}>
          {path.replace(/^.*[\\/]|\.loupe$/g, '')}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuLabel>Theme</MenuLabel>
      {themes.map(([theme, title]) => (
        <MenuItem key={theme} checked={info.theme === theme} onSelect={() => runCommand(`theme.${theme}`)}>
          {title}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuLabel>
        {info.workspace.path} · {formatBytes(info.workspace.bytes)}
      </MenuLabel>
    </>
  );
}

export function WorkspaceMenu({ name }: { name: string }) {
  return (
    <Menu
      trigger={
        <button
          type="button"
          aria-label={`Workspace: ${name}`}
          className="flex h-8 w-fit max-w-full items-center gap-2 rounded-md px-1.5 font-semibold hover:bg-hover aria-expanded:bg-active"
        >
          <img src={icon} alt="" className="size-5" />
          <span className="truncate">{name}</span>
          <ChevronDown className="text-muted" />
        </button>
      }
    >
      <CommandItem id="workspace.create" />
      <CommandItem id="workspace.open" />
      <CommandItem id="workspace.saveCopy" />
      <CommandItem id="workspace.export" />
      <CommandItem id="workspace.import" />
      <CommandItem id="workspace.prune" />
      <Details />
    </Menu>
  );
}
