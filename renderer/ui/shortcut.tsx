export const isMac = /Mac/.test(navigator.platform);
const modifier = isMac ? '⌘' : 'Ctrl ';

export function Shortcut({ keys }: { keys: string }) {
  return (
    <kbd className="shrink-0 font-sans text-xs font-normal text-muted">{keys.replace('Mod+', modifier)}</kbd>
  );
}
